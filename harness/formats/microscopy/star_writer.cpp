#include "harness/formats/microscopy/star_writer.hpp"

#include <fmt/format.h>

#include "backends/support/text.hpp"
#include "harness/formats/microscopy/mrc.hpp"
#include "harness/formats/microscopy/spider.hpp"
#include "harness/formats/microscopy/star_images.hpp"
#include "harness/formats/table_writer.hpp"

namespace triptych {
namespace {

constexpr const char* kStarVersion = "\n# version 30001\n";

// All that the file says of the particles besides the result.
struct ParticleColumns {
  std::string preamble;  // up to their table
  std::string table = "particles";
  std::vector<std::string> labels;
  std::function<std::vector<std::string>(std::int64_t particle)> cells;
};

// RELION requires an optics table. These are the values that it gives its own projections.
std::string placeholder_optics(const Layout& particles) {
  const double pixel_size = particles.pixel_size() > 0 ? particles.pixel_size() : 1;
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

// A stack's name becomes absolute if, from the output's folder, it would not find the same file.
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

ParticleColumns particle_columns(const Path& output, const ListedInput& images) {
  if (images.layout.extent().x != images.layout.extent().y) {
    throw bad_input("RELION takes only square particles; save the result as .csv");
  }
  const std::string optics = placeholder_optics(images.layout);
  if (!is_star(images.path)) return columns_for_stack(images.path, optics);
  ImageList list = read_image_list(images.path);
  relocate_images(list, images.path, output);
  return columns_for_list(std::move(list), optics);
}

bool is_among(const std::vector<std::string>& names, const std::string& label) {
  return std::ranges::any_of(
      names, [&](const std::string& name) { return to_lower("_" + name) == to_lower(label); });
}

}  // namespace

std::unique_ptr<ArrayWriter> open_star_writer(const Path& path, const ListedInput& images,
                                              const ImageColumns& columns, std::size_t row_size) {
  ParticleColumns own = within(path.string(), [&] { return particle_columns(path, images); });
  std::vector<std::size_t> kept;
  std::vector<std::string> labels;
  for (std::size_t column = 0; column < own.labels.size(); ++column) {
    const std::string& label = own.labels[column];
    if (is_among(columns.labels, label) || is_among(columns.outdated, label)) continue;
    kept.push_back(column);
    labels.push_back(label);
  }
  for (const std::string& name : columns.labels) labels.push_back("_" + name);

  const std::string header = own.preamble + star_heading(own.table, labels);
  auto format = [own_cells = std::move(own.cells), new_cells = columns.cells, kept,
                 particle = std::int64_t{0}](std::span<const float> row) mutable {
    const std::vector<std::string> cells = own_cells(particle++);
    std::string line;
    for (const std::size_t column : kept) line += cells[column] + ' ';
    return line + new_cells(row);
  };
  return open_row_writer(path, header, row_size, std::move(format));
}

}  // namespace triptych
