#include "algorithms/ct/reconstruction.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "algorithms/ct/scan/counts.hpp"
#include "algorithms/ct/scan/scan_file.hpp"

namespace triptych::ct {
namespace {

Parameter file_parameter(const std::string& name, const std::string& help) {
  return {.name = name, .type = Parameter::Type::file, .help = help};
}

Geometry synthetic_geometry(const Settings& defaults, Settings given, const Inputs& files) {
  if (given.has("flat") || given.has("dark") || given.has("air")) {
    throw bad_input("`flat`, `dark` and `air` are for the raw counts of a `scan`");
  }
  if (!given.has("angles") && !given.has("vectors"))
    given = defaults.only({"projections"}).with(given);
  return resolve_geometry(given, files, nullptr);
}

}  // namespace

std::vector<Parameter> reconstruction_parameters(std::vector<Parameter> own, int default_views) {
  own.push_back(file_parameter(
      "scan", "The projections, as one file or a folder of images, in place of a phantom's"));
  own.push_back(file_parameter("flat", "Counts with no object, if the scan is raw counts"));
  own.push_back(file_parameter("dark", "Counts with no beam"));
  own.push_back({.name = "air",
                 .help = "Without `flat`, the scan's level with no object: 1 for transmissions",
                 .range = {0, 1e30}});
  for (Parameter& parameter : geometry_parameters()) {
    if (parameter.name == "offset-u") parameter.help += "; for a scan, found if not given";
    if (parameter.name == "size") parameter.help = "The volume, if not a scan's field of view";
    if (parameter.name == "voxel") parameter.help = "A voxel's sides, if not to fill that field";
    if (parameter.name == "projections") parameter.fallback = std::to_string(default_views);
    own.push_back(parameter);
  }
  own.push_back(seed_parameter());
  return own;
}

std::vector<InputSpec> reconstruction_inputs() {
  std::vector<std::string> recipe = names_of(geometry_parameters());
  recipe.emplace_back("seed");
  std::vector<InputSpec> inputs = geometry_inputs();
  inputs.push_back({.name = "flat"});
  inputs.push_back({.name = "dark"});
  inputs.push_back({.name = "scan",
                    .synthesized_from = recipe,
                    .calibrate = calibrate_scan,
                    .calibrated_by = {"flat", "dark", "air"},
                    .is_raw = is_given_as_counts,
                    .calibrate_in_file = calibrate_scan_in_file});
  return inputs;
}

Geometry resolve_reconstruction(const std::vector<Parameter>& parameters, const Settings& given,
                                const Inputs& files) {
  Settings others = defaults_of(parameters).with(given);
  Geometry geometry = given.has("scan") ? geometry_of_file(given, files)
                                        : synthetic_geometry(defaults_of(parameters), given, files);
  for (const std::string& name : names_of(geometry_parameters())) others.erase(name);
  geometry.settings = geometry.settings.with(others);
  return geometry;
}

std::vector<Settings> reconstruction_examples() {
  const Settings odd{{"size", "21x17x19"}, {"detector", "29x23"}, {"projections", "7"}};
  return {
      odd,
      odd.with(
          {{"view", "far"}, {"projections", "35"}, {"size", "10x8x34"}, {"detector", "18x64"}}),
      odd.with({{"voxel", "0.5x0.8x1.7"}, {"offset-u", "1.1"}, {"offset-v", "-4.3"}}),
      odd.with({{"sod", "6"}, {"sdd", "556"}, {"voxel", "0.002"}, {"pixel", "0.2"}}),
      odd.with({{"sod", "12"}, {"sdd", "25"}, {"pixel", "0.9"}, {"arc", "-250"}}),  // a wide cone
      odd.with({{"size", "31x17x1"}, {"detector", "67x1"}}),
      odd.with({{"beam", "parallel"}, {"offset-u", "0.9"}, {"offset-v", "-0.4"}}),
      odd.with({{"size", "1"}, {"detector", "3x2"}, {"projections", "1"}}),
  };
}

void require_scan(const ScanValues& values, const Extent& detector, std::int64_t views) {
  if (values.size() == detector.count() * views) return;
  throw bad_input(fmt::format("{} values are not {} views of {}x{}", values.size(), views,
                              detector.x, detector.y));
}

void require_slices(ArrayView<const float> values, const Extent& volume, std::int64_t first_slice) {
  const std::int64_t slice = volume.x * volume.y;
  const bool within = first_slice >= 0 && first_slice + std::ssize(values) / slice <= volume.z;
  if (within && std::ssize(values) % slice == 0) return;
  throw bad_input(fmt::format("{} values from slice {} on are not whole slices of {}",
                              values.size(), first_slice, to_string(volume)));
}

std::unique_ptr<Check> make_volume_check(const Geometry& geometry, const ScanValues& scan,
                                         const ElementCheck::BatchReference& reference) {
  const Grid& grid = geometry.grid;
  const Extent& detector = geometry.scan.detector;
  const View& view = geometry.scan.views.front();
  const double field_mm =
      view.project({}, detector).z * length(view.u) * static_cast<double>(detector.x);
  const double density = scan.peak() / std::max(field_mm, 2 * length(grid.half_mm()));

  auto check = std::make_unique<ElementCheck>(grid.size, geometry.settings.integer("seed"),
                                              reference, density);
  if (!geometry.settings.has("scan")) {
    const auto exact = [&](std::int64_t voxel) {
      return phantom_density(grid, grid.centre_mm(voxel));
    };
    check->score_against(exact, kPhantomError);
  }
  return check;
}

}  // namespace triptych::ct
