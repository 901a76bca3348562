#include "algorithms/ct/scan/scan_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/ct/scan/counts.hpp"
#include "algorithms/ct/scan/orbit_search.hpp"
#include "backends/support/text.hpp"

namespace triptych::ct {
namespace {

void adopt(const std::string& name, const std::string& in_file, Settings& settings) {
  if (settings.has(name) && settings.text(name) != in_file) {
    throw bad_input(fmt::format("`{}` is {}, but {} has {}; leave it out", name,
                                settings.text(name), settings.text("scan"), in_file));
  }
  settings.set(name, in_file);
}

// The pixel size along u and v, or nothing if the file has no spacing.
std::vector<double> pixel_in(const Layout& scan) {
  if (scan.spacing.empty()) return {};
  return {scan.spacing.back(), scan.shape.size() == 3 ? scan.spacing[1] : scan.spacing.back()};
}

// `given`, with the detector, the count of views and the pixel that the file has.
Settings with_scan(const Layout& scan, Settings given) {
  const Extent detector = detector_of(scan, given.text("scan"));
  within(given.text("scan"), [&] { require_few_enough_views(scan.item_count()); });
  adopt("detector", fmt::format("{}x{}", detector.x, detector.y), given);
  if (given.has("vectors")) return given;
  if (!given.has("angles")) adopt("projections", std::to_string(scan.item_count()), given);
  if (has_real_spacing(pixel_in(scan)) && !given.has("pixel") && !given.has("view")) {
    given.set("pixel", format_sides(pixel_in(scan)));
  }
  return given;
}

// A scan's file does not say how it was taken, and a wrong guess would still give an image.
void require_lengths(const Layout& scan, const Settings& given) {
  const bool cone = beam_of(given) == Beam::cone;
  std::vector<std::string> missing;
  if (cone && !given.has("sod")) missing.emplace_back("`sod`, from the source to the axis");
  if (cone && !given.has("sdd")) missing.emplace_back("`sdd`, from the source to the detector");
  if (!given.has("pixel") && !given.has("view")) {
    missing.push_back("`pixel`, since " + why_no_spacing(pixel_in(scan)));
  }
  if (!missing.empty()) {
    const bool may_be_parallel = cone && !given.has("sod") && !given.has("sdd");
    throw bad_input(fmt::format("{}: give these lengths in mm: {}{}", given.text("scan"),
                                join(missing, "; "),
                                may_be_parallel ? ". With `beam=parallel`, no distances" : ""));
  }
  if (cone && given.number("sdd") < given.number("sod")) {
    throw bad_input(
        "`sdd` is less than `sod`; it is measured from the source, and not from the axis");
  }
}

// What the detector sees at the axis in any view, as a box about the origin.
struct FieldOfView {
  double width_mm = 0;
  double height_mm = 0;
  double pixel_mm = 0;  // at the axis, in the first view
};

FieldOfView field_of(const Scan& scan) {
  const auto across = [](double origin, std::int64_t pixels) {
    return 2 * std::max(origin, static_cast<double>(pixels) - origin);
  };
  const View& first = scan.views.front();
  FieldOfView field{.pixel_mm = first.project({}, scan.detector).z * length(first.u)};
  for (const View& view : scan.views) {
    const auto [column, row, shrink] = view.spot({}, scan.detector);
    if (!(shrink > 0)) return {};
    field.width_mm =
        std::max(field.width_mm, shrink * length(view.u) * across(column, scan.detector.x));
    field.height_mm =
        std::max(field.height_mm, shrink * length(view.v) * across(row, scan.detector.y));
  }
  return field;
}

// Whichever of the size and the voxel is not given makes the volume cover the field of view. With
// neither, a voxel has the size of a pixel scaled back to the axis.
Settings with_field_of_view(const Scan& scan, Settings given) {
  if (given.has("size") && given.has("voxel")) return given;
  const FieldOfView field = field_of(scan);
  if (field.pixel_mm == 0) {
    throw bad_input("the origin is behind a source, so the volume needs both `size` and `voxel`");
  }
  if (!given.has("voxel")) {
    double voxel_mm = field.pixel_mm;
    if (given.has("size")) {
      const Extent size = given.extent("size");
      voxel_mm = field.width_mm / static_cast<double>(std::max(size.x, size.y));
    }
    given.set("voxel", format_number(parse_number(fmt::format("{:.7g}", voxel_mm))));
  }
  if (!given.has("size")) {
    const std::vector<double> voxel = given.sides("voxel", 3);
    const auto across = [](double voxels) { return std::llround(std::clamp(voxels, 1.0, 0x1p20)); };
    const std::int64_t slices = scan.detector.y == 1 ? 1 : across(field.height_mm / voxel[2]);
    given.set("size", to_string({across(field.width_mm / voxel[0]),
                                 across(field.width_mm / voxel[1]), slices}));
  }
  return given;
}

void require_same_count(const Scan& described, const Layout& scan, const Settings& given) {
  if (std::ssize(described.views) == scan.item_count()) return;
  throw bad_input(fmt::format(
      "{} gives {}, but {} has {}", given.text(given.has("angles") ? "angles" : "vectors"),
      counted(described.views.size(), "view"), given.text("scan"), scan.item_count()));
}

}  // namespace

Geometry geometry_of_file(const Settings& typed, const Inputs& files) {
  const Layout& scan = files.layout("scan");
  Settings given = with_scan(scan, typed);
  const Geometry assumed = resolve_geometry(given, files, nullptr);
  require_same_count(assumed.scan, scan, given);

  FoundOrbit found;
  if (!given.has("vectors")) {
    require_lengths(scan, given);
    found = search_orbit(assumed, given, ScanValues::of(files));
    given = given.with(found.settings);
  }
  if (!given.has("view")) {
    given = with_field_of_view(resolve_geometry(given, files, nullptr).scan, given);
  }
  Geometry geometry = resolve_geometry(given, files, nullptr);
  geometry.findings = std::move(found.findings);
  if (ScanValues::of(files).is_in_file()) {
    geometry.findings.emplace_back(
        "The scan is too large to hold in memory, and is read again for each pass over it.");
  }
  return geometry;
}

}  // namespace triptych::ct
