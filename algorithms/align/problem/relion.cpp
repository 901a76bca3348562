#include "algorithms/align/problem/relion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "algorithms/align/problem/table.hpp"
#include "algorithms/align/problem/task.hpp"

namespace triptych::align {
namespace {

constexpr const char* kPickingScore = "rlnAutopickFigureOfMerit";

std::vector<ColumnSpec> columns_named(const std::vector<std::string>& names) {
  std::vector<ColumnSpec> columns;
  for (const std::string& name : names) columns.push_back({.names = {name}});
  return columns;
}

double number_in(const NumberTable& table, std::int64_t row, const std::string& name,
                 double fallback = 0) {
  const std::optional<std::size_t> column = table.column(name);
  return column ? table.values.at(row * table.names.size() + *column) : fallback;
}

// RELION too takes 1 Å where a file does not say.
double or_one_angstrom(double pixel_size) {
  return pixel_size > 0 ? pixel_size : 1;
}

// The origin in pixels. Since RELION 3.1, files state it in ångströms.
double origin_in(const NumberTable& table, std::int64_t row, const std::string& name,
                 double pixel_size) {
  if (!table.column(name + "Angst")) return number_in(table, row, name);
  return number_in(table, row, name + "Angst") / or_one_angstrom(pixel_size);
}

// The references' poses, with origins in the particles' pixels. Empty if the directions are
// unknown.
std::vector<RelionPose> reference_poses(const Settings& settings, const Inputs& inputs) {
  std::vector<RelionPose> poses;
  if (!settings.has(kReferences)) {
    for (const View& view : spiral_views(settings)) poses.push_back(relion_pose(view));
  } else if (inputs.tables.contains(kReferences)) {
    const double scale = settings.number("reference-scale");
    poses = poses_in(*inputs.tables.at(kReferences), inputs.layout(kReferences).pixel_size());
    for (RelionPose& pose : poses) pose.origin = {scale * pose.origin.x, scale * pose.origin.y};
  }
  return poses;
}

// The cells that state a match.
struct MatchCells {
  std::vector<RelionPose> references;
  std::int64_t reference_count;
  double pixel_size;

  // RELION mirrors nothing in the plane. So where there is no opposite view, the mirror images of
  // the references are classes of their own, which follow the others.
  std::string operator()(std::span<const float> row) const {
    const Match match = TableRow::read(row).match;
    if (references.empty()) {
      const Pose unmirrored{false, match.pose.angle, match.pose.shift};
      const std::int64_t group = match.reference + (match.pose.mirror ? reference_count : 0);
      return in_plane(group, relion_pose(unmirrored, {}), match.score);
    }
    const RelionPose pose = relion_pose(match.pose, references.at(match.reference));
    return fmt::format("{} {:11.6f} {:11.6f}", in_plane(match.reference, pose, match.score),
                       pose.rot, pose.tilt);
  }

  [[nodiscard]] std::string in_plane(std::int64_t group, const RelionPose& pose,
                                     double score) const {
    const auto [x, y] = pose.origin;
    const std::array numbers{pose.psi, x, y, x * pixel_size, y * pixel_size, score};
    return fmt::format("{:6} {:11.6f}", group + 1, fmt::join(numbers, " "));
  }
};

}  // namespace

std::vector<ColumnSpec> particle_columns() {
  return columns_named({"rlnDefocusU", "rlnDefocusV", "rlnDefocusAngle", "rlnVoltage",
                        "rlnSphericalAberration", "rlnAmplitudeContrast", "rlnPhaseShift",
                        "rlnCtfDataArePhaseFlipped", "rlnCtfDataAreCtfPremultiplied",
                        kPickingScore});
}

std::vector<ColumnSpec> reference_columns() {
  return columns_named({"rlnAngleRot", "rlnAngleTilt", "rlnAnglePsi", "rlnOriginX", "rlnOriginY",
                        "rlnOriginXAngst", "rlnOriginYAngst"});
}

Ctf ctf_in(const NumberTable& table, std::int64_t row) {
  const auto number = [&](const char* name) { return number_in(table, row, name); };
  const bool is_flipped =
      number("rlnCtfDataArePhaseFlipped") != 0 || number("rlnCtfDataAreCtfPremultiplied") != 0;
  const double defocus = number("rlnDefocusU");
  if (is_flipped || defocus == 0 || number("rlnVoltage") == 0) return {};
  return {.defocus_u = defocus,
          .defocus_v = number_in(table, row, "rlnDefocusV", defocus),
          .defocus_angle = number("rlnDefocusAngle"),
          .kilovolts = number("rlnVoltage"),
          .aberration = number("rlnSphericalAberration"),
          .amplitude_contrast = number("rlnAmplitudeContrast"),
          .phase_shift = number("rlnPhaseShift")};
}

bool has_ctfs(const Inputs& inputs) {
  if (!inputs.tables.contains(kParticles)) return false;
  const NumberTable& table = *inputs.tables.at(kParticles);
  bool has_defocus = false;
  for (std::int64_t row = 0; row < table.shape.front(); ++row) {
    const Ctf ctf = ctf_in(table, row);
    if (ctf.kilovolts < 0 || std::abs(ctf.amplitude_contrast) > 1) {
      throw bad_input(
          fmt::format("in the particles' list, row {} needs a _rlnVoltage above 0, and a "
                      "_rlnAmplitudeContrast of 1 at most",
                      row + 1));
    }
    has_defocus |= ctf.defocus_u != 0;
  }
  return has_defocus && inputs.layout(kParticles).pixel_size() > 0;
}

// A 2D classification leaves every direction at 0.
std::vector<RelionPose> poses_in(const NumberTable& table, double pixel_size) {
  if (!table.column("rlnAngleRot") || !table.column("rlnAngleTilt")) return {};
  std::vector<RelionPose> poses;
  for (std::int64_t row = 0; row < table.shape.front(); ++row) {
    poses.push_back({.rot = number_in(table, row, "rlnAngleRot"),
                     .tilt = number_in(table, row, "rlnAngleTilt"),
                     .psi = number_in(table, row, "rlnAnglePsi"),
                     .origin = {origin_in(table, row, "rlnOriginX", pixel_size),
                                origin_in(table, row, "rlnOriginY", pixel_size)}});
  }
  const auto has_direction = [](const RelionPose& pose) { return pose.rot != 0 || pose.tilt != 0; };
  return std::ranges::any_of(poses, has_direction) ? poses : std::vector<RelionPose>{};
}

// Leftover columns of an earlier pose are dropped, since they would be read as part of the new one.
ImageColumns match_columns(const Settings& settings, const Inputs& inputs) {
  const MatchCells cells{reference_poses(settings, inputs), settings.integer("reference-count"),
                         or_one_angstrom(inputs.layout(kParticles).pixel_size())};
  const bool was_picked =
      inputs.tables.contains(kParticles) && inputs.tables.at(kParticles)->column(kPickingScore);
  std::vector<std::string> labels{"rlnClassNumber", "rlnAnglePsi",     "rlnOriginX",
                                  "rlnOriginY",     "rlnOriginXAngst", "rlnOriginYAngst"};
  labels.emplace_back(was_picked ? "rlnParticleFigureOfMerit" : kPickingScore);
  if (!cells.references.empty()) labels.insert(labels.end(), {"rlnAngleRot", "rlnAngleTilt"});
  return {labels, {"rlnAngleRot", "rlnAngleTilt", "rlnIsFlip"}, cells};
}

}  // namespace triptych::align
