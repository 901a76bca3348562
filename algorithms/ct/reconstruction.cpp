#include "algorithms/ct/reconstruction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/ct/counts.hpp"
#include "algorithms/text.hpp"

namespace triptych::ct {
namespace {

Parameter file_parameter(const std::string& name, const std::string& help) {
  return {.name = name, .type = Parameter::Type::file, .help = help};
}

void adopt(const std::string& name, const std::string& in_file, Settings& settings) {
  if (settings.has(name) && settings.text(name) != in_file) {
    throw bad_input(fmt::format("--{} is {}, but {} has {}; leave it out", name,
                                settings.text(name), settings.text("scan"), in_file));
  }
  settings.set(name, in_file);
}

// `given`, with the detector, the count of views and the pixel that the file has.
Settings with_scan(const Layout& scan, Settings given) {
  const Extent detector = detector_of(scan, given.text("scan"));
  adopt("detector", fmt::format("{}x{}", detector.x, detector.y), given);
  if (given.has("vectors")) return given;
  if (!given.has("angles")) adopt("projections", std::to_string(scan.item_count()), given);
  if (!scan.spacing.empty() && !given.has("pixel") && !given.has("view")) {
    const double pixel_v = scan.shape.size() == 3 ? scan.spacing[1] : scan.spacing.back();
    given.set("pixel", format_sides({scan.spacing.back(), pixel_v}));
  }
  return given;
}

// Whichever of the size and the voxel is not given makes the volume as large as the detector is at
// the axis. With neither, a voxel is a pixel there.
Settings with_field_of_view(const Scan& scan, Settings given) {
  const View& view = scan.views.front();
  const double shrink = view.project({}, scan.detector).z;
  if (!(shrink > 0) || (given.has("size") && given.has("voxel"))) return given;
  const double width_mm = shrink * length(view.u) * static_cast<double>(scan.detector.x);
  const double height_mm = shrink * length(view.v) * static_cast<double>(scan.detector.y);
  if (!given.has("voxel")) {
    const Extent size = given.has("size") ? given.extent("size") : Extent{scan.detector.x};
    const double voxel_mm = width_mm / static_cast<double>(std::max(size.x, size.y));
    given.set("voxel", format_number(parse_number(fmt::format("{:.7g}", voxel_mm))));
  }
  if (!given.has("size")) {
    const std::vector<double> voxel = given.sides("voxel", 3);
    const auto across = [](double voxels) { return std::llround(std::clamp(voxels, 1.0, 0x1p20)); };
    const std::int64_t slices = scan.detector.y == 1 ? 1 : across(height_mm / voxel[2]);
    given.set("size",
              to_string({across(width_mm / voxel[0]), across(width_mm / voxel[1]), slices}));
  }
  return given;
}

// A scan's file does not say how it was taken, and a wrong guess still gives an image.
void warn_of_guesses(const Settings& given, Geometry& geometry) {
  if (given.has("vectors")) return;
  std::vector<std::string> guesses;
  for (const std::string name : {"sod", "sdd", "pixel"}) {
    if (given.has(name) || (name == "pixel" && given.has("view"))) continue;
    guesses.push_back(fmt::format("--{} {}", name, geometry.settings.text(name)));
  }
  if (guesses.empty()) return;
  geometry.warnings.push_back("the scan is taken to have " + join(guesses, " ") + "; give its own");
}

Geometry geometry_of_file(const Settings& typed, const Inputs& files) {
  const Layout& scan = files.arrays.at("scan")->layout();
  const Settings given = with_scan(scan, typed);
  Geometry geometry = resolve_geometry(given, files, nullptr);
  if (std::ssize(geometry.scan.views) != scan.item_count()) {
    throw bad_input(fmt::format(
        "{} gives {}, but {} has {}", given.text(given.has("angles") ? "angles" : "vectors"),
        counted(geometry.scan.views.size(), "view"), given.text("scan"), scan.item_count()));
  }
  if (given.has("pixel") || given.has("vectors")) {
    geometry = resolve_geometry(with_field_of_view(geometry.scan, given), files, nullptr);
  }
  warn_of_guesses(given, geometry);
  return geometry;
}

Geometry synthetic_geometry(const Settings& defaults, Settings given, const Inputs& files) {
  if (given.has("flat") || given.has("dark")) {
    throw bad_input("--flat and --dark are for the raw counts of a --scan");
  }
  if (!given.has("angles") && !given.has("vectors"))
    given = defaults.only({"projections"}).with(given);
  return resolve_geometry(given, files, nullptr);
}

}  // namespace

std::vector<Parameter> reconstruction_parameters(std::vector<Parameter> own, int default_views) {
  own.push_back(file_parameter(
      "scan",
      "The projections (.npy, .mha, .mhd, .tif, or a folder of TIFFs), in place of a phantom's"));
  own.push_back(file_parameter("flat", "Counts with no object, if the scan is raw counts"));
  own.push_back(file_parameter("dark", "Counts with no beam"));
  for (Parameter& parameter : geometry_parameters()) {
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
                    .calibrated_by = {"flat", "dark"}});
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
      odd.with({{"size", "1"}, {"detector", "3x2"}, {"projections", "1"}}),
  };
}

void require_scan(std::span<const float> values, const Extent& detector, std::int64_t views) {
  if (std::ssize(values) == detector.count() * views) return;
  throw bad_input(fmt::format("{} values are not {} views of {}x{}", values.size(), views,
                              detector.x, detector.y));
}

void require_slices(std::span<const float> values, const Extent& volume, std::int64_t first_slice) {
  const std::int64_t slice = volume.x * volume.y;
  const bool within = first_slice >= 0 && first_slice + std::ssize(values) / slice <= volume.z;
  if (within && std::ssize(values) % slice == 0) return;
  throw bad_input(fmt::format("{} values from slice {} on are not whole slices of {}",
                              values.size(), first_slice, to_string(volume)));
}

std::unique_ptr<Check> make_volume_check(const Geometry& geometry, std::span<const float> scan,
                                         const ElementCheck::BatchReference& reference) {
  const Grid& grid = geometry.grid;
  const Extent& detector = geometry.scan.detector;
  const View& view = geometry.scan.views.front();
  const double field_mm =
      view.project({}, detector).z * length(view.u) * static_cast<double>(detector.x);
  const double density = largest_magnitude(scan) / std::max(field_mm, 2 * length(grid.half_mm()));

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
