#include "algorithms/ct/scan_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/ct/counts.hpp"
#include "algorithms/text.hpp"

namespace triptych::ct {
namespace {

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

}  // namespace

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

}  // namespace triptych::ct
