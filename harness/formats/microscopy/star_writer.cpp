#include "harness/formats/microscopy/star_writer.hpp"

#include <fmt/format.h>

#include "algorithms/align/problem/table.hpp"
#include "algorithms/align/problem/task.hpp"
#include "backends/support/text.hpp"
#include "harness/formats/microscopy/mrc.hpp"
#include "harness/formats/microscopy/spider.hpp"
#include "harness/formats/microscopy/star_images.hpp"
#include "harness/formats/table_writer.hpp"

namespace triptych {
namespace {

constexpr const char* kStarVersion = "\n# version 30001\n";
constexpr const char* kPickingScoreLabel = "_rlnAutopickFigureOfMerit";

// With origins in the particles' pixels. None if the directions are unknown.
std::vector<align::RelionPose> reference_poses(const Settings& settings) {
  std::vector<align::RelionPose> poses;
  if (!settings.has(align::kReferences)) {
    for (const align::View& view : align::spiral_views(settings))
      poses.push_back(relion_pose(view));
  } else if (const Path path = settings.text(align::kReferences); is_star(path)) {
    const double scale = settings.number("reference-scale");
    poses = read_star_poses(path);
    for (align::RelionPose& pose : poses)
      pose.origin = {scale * pose.origin.x, scale * pose.origin.y};
  }
  return poses;
}

// The columns that state a match.
class MatchColumns {
 public:
  MatchColumns(const Settings& settings, double pixel_size, std::string score_label)
      : references_(reference_poses(settings)),
        reference_count_(settings.integer("reference-count")),
        pixel_size_(pixel_size),
        score_label_(std::move(score_label)) {}

  [[nodiscard]] std::vector<std::string> labels() const {
    std::vector<std::string> all{"_rlnClassNumber", "_rlnAnglePsi",     "_rlnOriginX",
                                 "_rlnOriginY",     "_rlnOriginXAngst", "_rlnOriginYAngst",
                                 score_label_};
    if (!references_.empty()) all.insert(all.end(), {"_rlnAngleRot", "_rlnAngleTilt"});
    return all;
  }

  // What is left of an earlier pose would be misread along with the new one.
  [[nodiscard]] bool replaces(const std::string& label) const {
    std::vector<std::string> all = labels();
    all.insert(all.end(), {"_rlnAngleRot", "_rlnAngleTilt", "_rlnIsFlip"});
    return std::ranges::find(all, to_lower(label), to_lower) != all.end();
  }

  // RELION mirrors nothing in the plane. So where there is no opposite view, the mirror images of
  // the references are classes of their own, which follow the others.
  [[nodiscard]] std::string cells(const align::Match& match) const {
    if (references_.empty()) {
      const align::Pose unmirrored{false, match.pose.angle, match.pose.shift};
      const std::int64_t group = match.reference + (match.pose.mirror ? reference_count_ : 0);
      return in_plane(group, relion_pose(unmirrored, {}), match.score);
    }
    const align::RelionPose pose = relion_pose(match.pose, references_.at(match.reference));
    return fmt::format("{} {:11.6f} {:11.6f}", in_plane(match.reference, pose, match.score),
                       pose.rot, pose.tilt);
  }

 private:
  [[nodiscard]] std::string in_plane(std::int64_t group, const align::RelionPose& pose,
                                     double score) const {
    const auto [x, y] = pose.origin;
    const std::array numbers{pose.psi, x, y, x * pixel_size_, y * pixel_size_, score};
    return fmt::format("{:6} {:11.6f}", group + 1, fmt::join(numbers, " "));
  }

  std::vector<align::RelionPose> references_;
  std::int64_t reference_count_;
  double pixel_size_;
  std::string score_label_;
};

// All that the file says of the particles besides their matches.
struct ParticleColumns {
  std::string preamble;  // up to their table
  std::string table = "particles";
  std::vector<std::string> labels;
  std::function<std::vector<std::string>(std::int64_t particle)> cells;
};

// RELION opens no file without a microscope, and gives its own projections this one.
std::string placeholder_optics(const Layout& particles, double pixel_size) {
  const StarTable optics{
      .name = "optics",
      .labels = {"_rlnOpticsGroup", "_rlnOpticsGroupName", "_rlnVoltage", "_rlnSphericalAberration",
                 "_rlnImagePixelSize", "_rlnImageSize", "_rlnImageDimensionality"},
      .cells = {"1", "opticsGroup1", "300.0", "2.7", fmt::format("{:.6f}", pixel_size),
                std::to_string(particles.extent().x), "2"}};
  return fmt::format("# The voltage and the aberration are placeholders.\n{0}{1}{0}", kStarVersion,
                     to_string(optics));
}

void require_relion_stack(const Path& stack) {
  if (is_named_mrc(stack) || is_named_spider(stack)) return;
  throw bad_input(fmt::format(
      "RELION cannot read {}; save the particles as .mrcs, or the result as .csv", stack.string()));
}

// Synthetic particles are in no stack.
ParticleColumns columns_for_stack(const std::string& stack, const std::string& optics) {
  ParticleColumns columns{.preamble = optics, .labels = {"_rlnOpticsGroup"}};
  if (!stack.empty()) {
    require_relion_stack(stack);
    columns.labels.emplace_back(kImageNameLabel);
  }
  columns.cells = [stack](std::int64_t particle) {
    std::vector<std::string> cells{"1"};
    if (!stack.empty()) cells.push_back(star_cell(ImageName{particle, stack}.text()));
    return cells;
  };
  return columns;
}

// A name that would lead elsewhere from the output, or nowhere, gets the stack's whole path.
void relocate_images(ImageList& list, const Path& input, const Path& output) {
  StarTable& table = list.images;
  const std::size_t column = table.column(list.name_label).value_or(0);
  std::map<std::string, std::string> stacks;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const ImageName name = ImageName::parse(table.text(row, list.name_label));
    const auto [stack, is_new] = stacks.emplace(name.stack, name.stack);
    if (is_new) {
      require_relion_stack(name.stack);
      const Path meant = find_stacks(name.stack, input).at(0);
      const std::vector<Path> found = find_stacks(name.stack, output);
      if (found.size() != 1 || !equivalent(found.front(), meant)) stack->second = absolute(meant);
    }
    if (stack->second == name.stack) continue;
    table.cells[row * table.labels.size() + column] =
        star_cell(ImageName{name.index, stack->second}.text());
  }
  table.labels[column] = kImageNameLabel;
}

// RELION converts a file from before 3.1 by itself, if its rows describe the microscope.
ParticleColumns columns_for_list(ImageList list, const std::string& optics) {
  const bool is_old = list.optics() == nullptr && list.images.has("_rlnVoltage");
  const bool lacks_optics = list.optics() == nullptr && !is_old;
  const std::string version = is_old ? "" : kStarVersion;
  const bool lacks_group = lacks_optics && !list.images.has("_rlnOpticsGroup");

  ParticleColumns columns{.labels = list.images.labels};
  for (const StarTable& table : list.others) columns.preamble += version + to_string(table);
  columns.preamble += lacks_optics ? optics : version;
  if (!lacks_optics) columns.table = list.images.name;
  if (lacks_group) columns.labels.emplace_back("_rlnOpticsGroup");
  columns.cells = [table = std::move(list.images), lacks_group](std::int64_t particle) {
    std::vector<std::string> cells(table.row(particle).begin(), table.row(particle).end());
    if (lacks_group) cells.emplace_back("1");
    return cells;
  };
  return columns;
}

ParticleColumns particle_columns(const Path& output, const Settings& settings, const Layout& layout,
                                 double pixel_size) {
  if (layout.extent().x != layout.extent().y) {
    throw bad_input("RELION takes only square particles; save the result as .csv");
  }
  const std::string optics = placeholder_optics(layout, pixel_size);
  const std::string input = settings.has(align::kParticles) ? settings.text(align::kParticles) : "";
  if (!is_star(input)) return columns_for_stack(input, optics);
  ImageList list = read_image_list(input);
  relocate_images(list, input, output);
  return columns_for_list(std::move(list), optics);
}

}  // namespace

std::unique_ptr<ArrayWriter> open_star_writer(const Path& path,
                                              const std::vector<std::string>& columns,
                                              const Settings& settings, const Layout& particles) {
  if (!std::ranges::equal(columns, align::kColumns)) {
    throw bad_input(path.string() + ": STAR is for alignments");
  }
  // RELION too takes 1 Å where a file does not say.
  const double pixel_size = particles.pixel_size() > 0 ? particles.pixel_size() : 1;
  ParticleColumns own = within(
      path.string(), [&] { return particle_columns(path, settings, particles, pixel_size); });
  const bool was_picked = contains(own.labels, kPickingScoreLabel);
  const MatchColumns matches(settings, pixel_size,
                             was_picked ? "_rlnParticleFigureOfMerit" : kPickingScoreLabel);

  std::vector<std::size_t> kept;
  std::vector<std::string> labels;
  for (std::size_t column = 0; column < own.labels.size(); ++column) {
    if (matches.replaces(own.labels[column])) continue;
    kept.push_back(column);
    labels.push_back(own.labels[column]);
  }
  std::ranges::move(matches.labels(), std::back_inserter(labels));

  const std::string header = own.preamble + star_heading(own.table, labels);
  auto format = [cells_of = std::move(own.cells), kept, matches](std::span<const float> values) {
    const align::TableRow row = align::TableRow::read(values);
    const std::vector<std::string> cells = cells_of(row.particle);
    std::string line;
    for (const std::size_t column : kept) line += cells[column] + ' ';
    return line + matches.cells(row.match);
  };
  return open_row_writer(path, header, columns.size(), std::move(format));
}

}  // namespace triptych
