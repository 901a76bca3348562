#include "algorithms/ct/scan_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych::ct {
namespace {

using Type = Parameter::Type;

constexpr Parameter::Range kSide{1, 1 << 20};
constexpr Parameter::Range kLength{1e-9, 1e9};
constexpr Parameter::Range kOffset{-1e9, 1e9};
constexpr std::int64_t kMaxViews = 100'000;
constexpr double kMaxDegrees = 1e9;
constexpr double kRadian = 180 / std::numbers::pi;

// The detector's width over the volume's. For a cube of 256 mm at the default distances, every ray
// of the near view hits it, and the far view takes in all of it.
constexpr double kNearWidth = 369.0 / 256;
constexpr double kFarWidth = 614.0 / 256;
// The magnification at the default distances. A parallel beam has none.
constexpr double kMagnification = 1200.0 / 750;

// The setting `winner` replaces the settings `losers`, so they must not be given together.
void supersede(const Settings& given, const std::string& winner,
               const std::vector<std::string>& losers, Settings& resolved) {
  if (!given.has(winner)) return;
  for (const std::string& loser : losers) {
    if (given.has(loser)) {
      throw bad_input(
          fmt::format("`{}` leaves nothing for `{}` to set; give one or the other", winner, loser));
    }
    resolved.erase(loser);
  }
}

// `beam` appears in the settings only if it was given.
Beam resolve_beam(const Settings& given, Settings& resolved) {
  if (beam_of(given) == Beam::cone) return Beam::cone;
  for (const std::string distance : {"sod", "sdd"}) {
    if (given.has(distance)) throw bad_input("`beam=parallel` has no `" + distance + "`");
    resolved.erase(distance);
  }
  return Beam::parallel;
}

void adopt_volume(const Layout& volume, const Settings& given, Geometry& geometry) {
  const std::string size = to_string(volume.extent());
  if (given.has("size") && given.text("size") != size) {
    throw bad_input(fmt::format("`size` is {}, but the volume in the file is {}; leave it out",
                                given.text("size"), size));
  }
  geometry.settings.set("size", size);
  if (given.has("voxel")) return;
  if (!has_real_spacing(volume.spacing)) {
    throw bad_input(fmt::format("{}: {}; give `voxel` in mm", given.text("volume"),
                                why_no_spacing(volume.spacing)));
  }
  std::vector<double> voxel(volume.spacing.rbegin(), volume.spacing.rend());
  voxel.resize(3, volume.spacing.back());
  geometry.settings.set("voxel", format_sides(voxel));
}

Orbit resolve_orbit(const Grid& grid, Beam beam, Settings& settings) {
  const bool cone = beam == Beam::cone;
  if (!settings.has("pixel")) {
    const double volume_mm = 2 * std::max(grid.half_mm().x, grid.half_mm().y);
    double width_mm = volume_mm * (settings.text("view") == "near" ? kNearWidth : kFarWidth);
    if (!cone) width_mm /= kMagnification;
    const auto columns = static_cast<double>(settings.extent("detector").x);
    settings.set("pixel", format_number(width_mm / columns));
  }
  const std::vector<double> pixel = settings.sides("pixel", 2);
  return {.sod = cone ? settings.number("sod") : 0,
          .sdd = cone ? settings.number("sdd") : 0,
          .pixel_u = pixel[0],
          .pixel_v = pixel[1],
          .offset_u = settings.number("offset-u"),
          .offset_v = settings.number("offset-v"),
          .beam = beam};
}

std::vector<double> even_angles(const Settings& settings) {
  const double arc = settings.number("arc");
  std::vector<double> angles(settings.integer("projections"));
  for (std::size_t view = 0; view < angles.size(); ++view) {
    angles[view] = static_cast<double>(view) * arc / static_cast<double>(angles.size());
  }
  return angles;
}

// Whether the angles span at most four turns if read as radians, and are not all whole numbers.
bool may_be_radians(const std::vector<double>& angles) {
  const auto [lowest, highest] = std::ranges::minmax(angles);
  const bool whole = std::ranges::all_of(angles, [](double a) { return a == std::round(a); });
  return !whole && highest > lowest && highest - lowest < 8.1 * std::numbers::pi;
}

// In degrees. The reader has converted a column whose header names its unit.
std::vector<double> listed_angles(const NumberTable& table, const Settings& settings) {
  const std::string& path = settings.text("angles");
  if (std::ranges::max(table.shape) != std::ssize(table.values)) {
    throw bad_input(fmt::format("{}: `angles` takes one angle per line, and this has shape {}",
                                path, format_shape(table.shape)));
  }
  std::vector<double> angles = table.values;
  const bool has_unit = !table.header_units.empty() && !table.header_units.front().empty();
  const bool radians =
      !has_unit && settings.has("angle-unit") && settings.text("angle-unit") == "rad";
  if (has_unit && settings.has("angle-unit") &&
      !table.header_units.front().starts_with(settings.text("angle-unit"))) {
    throw bad_input(path + ": its header names another unit; leave out `angle-unit`");
  }
  if (!has_unit && !settings.has("angle-unit") && may_be_radians(angles)) {
    throw bad_input(path +
                    ": its angles span so little that they may be radians; give `angle-unit=rad` "
                    "or `angle-unit=deg`");
  }
  for (std::size_t row = 0; row < angles.size(); ++row) {
    if (radians) angles[row] *= kRadian;
    if (std::abs(angles[row]) <= kMaxDegrees) continue;
    throw bad_input(
        fmt::format("{}: {}: an angle is at most {:.0f}°", path, table.place_of(row), kMaxDegrees));
  }
  return angles;
}

std::vector<View> listed_views(const NumberTable& table, Beam beam, const std::string& path) {
  constexpr std::size_t kPerView = 12;
  const std::vector<std::int64_t>& shape = table.shape;
  if (shape.size() > 2 || shape.back() != kPerView) {
    throw bad_input(fmt::format(
        "{}: `vectors` takes 12 numbers per view (source, detector centre, u, v), not shape {}",
        path, format_shape(shape)));
  }
  std::vector<View> views;
  for (std::span<const double> rest = table.values; !rest.empty(); rest = rest.subspan(kPerView)) {
    const auto at = [&](std::size_t i) { return Vec3d{rest[i], rest[i + 1], rest[i + 2]}; };
    View view{at(0), at(3), at(6), at(9), beam};
    const Vec3d along_rays = beam == Beam::cone ? view.centre - view.source : view.source;
    if (dot(cross(view.u, view.v), along_rays) == 0) {
      throw bad_input(fmt::format("{}: in view {}, u and v span no plane, or the source lies in it",
                                  path, views.size() + 1));
    }
    if (beam == Beam::parallel) view.source = (1 / length(view.source)) * view.source;
    views.push_back(view);
  }
  return views;
}

// A header may name the columns in any order, as in src_x or u_z.
std::vector<ColumnSpec> vector_columns() {
  const ColumnSpec::Units lengths{{"mm", 1}, {"um", 1e-3}, {"cm", 10}, {"m", 1e3}};
  const std::vector<std::vector<std::string>> vectors{
      {"source", "src", "s", "ray"}, {"detector", "det", "d", "centre", "center"}, {"u"}, {"v"}};
  std::vector<ColumnSpec> columns;
  for (const std::vector<std::string>& names : vectors) {
    for (const char axis : {'x', 'y', 'z'}) {
      ColumnSpec& column = columns.emplace_back(ColumnSpec{.units = lengths, .item = "view"});
      for (const std::string& name : names) column.names.push_back(name + axis);
    }
  }
  return columns;
}

std::vector<View> resolve_views(const Inputs& files, Beam beam, Geometry& geometry) {
  if (files.tables.contains("vectors")) {
    const std::string& path = geometry.settings.text("vectors");
    std::vector<View> views = listed_views(*files.tables.at("vectors"), beam, path);
    const auto is_direction = [](const View& view) {
      return std::abs(length(view.source) - 1) < 1e-4;
    };
    if (!geometry.settings.has("beam") && std::ranges::all_of(views, is_direction)) {
      throw bad_input(path +
                      ": every source is at a distance of 1, as a ray's direction is; give "
                      "`beam=parallel` or `beam=cone`");
    }
    return views;
  }
  const Orbit orbit = resolve_orbit(geometry.grid, beam, geometry.settings);
  if (orbit.sdd < orbit.sod) {
    geometry.warnings.emplace_back("`sdd` is less than `sod`, so the rays end before the axis");
  }
  const std::vector<double> angles =
      files.tables.contains("angles") ? listed_angles(*files.tables.at("angles"), geometry.settings)
                                      : even_angles(geometry.settings);
  std::vector<View> views(angles.size());
  std::ranges::transform(angles, views.begin(), [&](double angle) { return orbit.view_at(angle); });
  return views;
}

}  // namespace

std::vector<Parameter> geometry_parameters() {
  // clang-format off
  return {
      {.name = "size", .type = Type::extent, .help = "The volume, if no file gives it",
       .unit = "voxels", .fallback = "128", .range = kSide, .dimensions = 3},
      {.name = "voxel", .type = Type::sides, .help = "A voxel's sides, if not the file's spacing",
       .unit = "mm", .fallback = "0.5", .range = kLength, .dimensions = 3},
      {.name = "beam", .type = Type::choice, .help = "Its shape, which is a cone if not given",
       .choices = {"cone", "parallel"}},
      {.name = "sod", .help = "From the source to the axis",
       .unit = "mm", .fallback = "750", .range = kLength},
      {.name = "sdd", .help = "From the source to the detector",
       .unit = "mm", .fallback = "1200", .range = kLength},
      {.name = "detector", .type = Type::extent, .help = "Columns and rows",
       .unit = "pixels", .fallback = "256", .range = kSide, .dimensions = 2},
      {.name = "view", .type = Type::choice,
       .help = "Sets the pixel so that every ray hits a cube (near), or the outer ones miss (far)",
       .fallback = "near", .choices = {"near", "far"}},
      {.name = "pixel", .type = Type::sides, .help = "A pixel's sides, in place of `view`",
       .unit = "mm", .range = kLength, .dimensions = 2},
      {.name = "offset-u", .help = "The detector's shift along its rows",
       .unit = "mm", .fallback = "0", .range = kOffset},
      {.name = "offset-v", .help = "The detector's shift along the axis",
       .unit = "mm", .fallback = "0", .range = kOffset},
      {.name = "projections", .type = Type::integer, .help = "Views, spread evenly over the arc",
       .fallback = "16", .range = {1, kMaxViews}, .cost_is_linear = true},
      {.name = "arc", .help = "The angle that the views cover",
       .unit = "degrees", .fallback = "360", .range = {-1e6, 1e6}},
      {.name = "angles", .type = Type::file,
       .help = "Any angles instead, in degrees: .npy, or text with one per line"},
      {.name = "angle-unit", .type = Type::choice, .help = "Of `angles`, if no header names it",
       .choices = {"deg", "rad"}},
      {.name = "vectors", .type = Type::file,
       .help = "Any trajectory instead: source, detector centre, u and v for each view, in mm"},
  };
  // clang-format on
}

std::vector<InputSpec> geometry_inputs() {
  const ColumnSpec angle{
      .names = {"angle", "angles", "theta", "phi", "rotation"},
      .required = true,
      .units = {{"deg", 1}, {"degree", 1}, {"rad", kRadian}, {"radian", kRadian}},
      .item = "view"};
  return {{.name = "angles", .kind = InputSpec::Kind::table, .columns = {angle}},
          {.name = "vectors", .kind = InputSpec::Kind::table, .columns = vector_columns()}};
}

void require_few_enough_views(std::int64_t views) {
  if (views <= kMaxViews) return;
  throw bad_input(fmt::format("a scan has at most {} views, and this has {}", kMaxViews, views));
}

Beam beam_of(const Settings& settings) {
  return settings.has("beam") && settings.text("beam") == "parallel" ? Beam::parallel : Beam::cone;
}

std::vector<double> listed_degrees(const Settings& given, const Inputs& files) {
  if (files.tables.contains("angles")) return listed_angles(*files.tables.at("angles"), given);
  if (!files.tables.contains("vectors")) return {};
  return degrees_of(Scan{
      .views = listed_views(*files.tables.at("vectors"), beam_of(given), given.text("vectors"))});
}

bool has_real_spacing(std::span<const double> spacing) {
  return std::ranges::any_of(spacing, [](double side) { return side != 1; });
}

std::string why_no_spacing(std::span<const double> spacing) {
  if (spacing.empty()) return "it comes with no spacing";
  return "its spacing is exactly 1, which writers put where they know none";
}

Geometry resolve_geometry(const Settings& given, const Inputs& files, const Layout* volume) {
  const std::vector<Parameter> parameters = geometry_parameters();
  Geometry geometry;
  Settings& settings = geometry.settings;
  settings = defaults_of(parameters).with(given.only(names_of(parameters)));
  supersede(given, "pixel", {"view"}, settings);
  supersede(given, "angles", {"projections", "arc"}, settings);
  supersede(given, "vectors",
            {"sod", "sdd", "view", "pixel", "offset-u", "offset-v", "projections", "arc", "angles"},
            settings);
  if (given.has("angle-unit") && !given.has("angles")) {
    throw bad_input("`angle-unit` is for a file of `angles`; `arc` is in degrees");
  }
  const Beam beam = resolve_beam(given, settings);
  if (volume != nullptr) adopt_volume(*volume, given, geometry);

  const std::vector<double> voxel = settings.sides("voxel", 3);
  geometry.grid = {settings.extent("size"), {voxel[0], voxel[1], voxel[2]}};
  geometry.scan = {settings.extent("detector"), resolve_views(files, beam, geometry)};
  require_few_enough_views(std::ssize(geometry.scan.views));
  settings.set("projections", std::to_string(geometry.scan.views.size()));
  return geometry;
}

}  // namespace triptych::ct
