#include "algorithms/backproject/problem/task.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "algorithms/ct/scan_settings.hpp"
#include "backends/support/text.hpp"

namespace triptych::backproject {
namespace {

constexpr std::int64_t kMatrixSize = 12;

// Turns the whole orbit about the x axis.
void tilt(ct::Scan& scan, double degrees) {
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  for (ct::View& view : scan.views) {
    for (Vec3d* vector : {&view.source, &view.centre, &view.u, &view.v}) {
      *vector = {vector->x, cosine * vector->y - sine * vector->z,
                 sine * vector->y + cosine * vector->z};
    }
  }
}

Task synthetic_task(const Settings& given, const Inputs& files) {
  if (given.has("matrices")) throw bad_input("`matrices` needs the `views` that they belong to");
  ct::Geometry geometry = ct::resolve_geometry(given, files, nullptr);
  if (given.has("tilt")) tilt(geometry.scan, given.number("tilt"));
  return {.settings = geometry.settings.with(given.only({"tilt"})),
          .grid = geometry.grid,
          .options = {geometry.grid.size, geometry.scan.detector,
                      make_matrices(geometry.grid, geometry.scan)},
          .warnings = geometry.warnings};
}

// A file's matrix takes millimetres, and puts a pixel's centre at a whole number.
ViewMatrix from_file(std::span<const double> rows, const ct::Grid& grid) {
  const auto apply = [&](Vec3d vector, double origins) {
    const auto times_row = [&](int row) {
      const std::span<const double> entries = rows.subspan(4 * row, 4);
      return dot(Vec3d{entries[0], entries[1], entries[2]}, vector) + entries[3] * origins;
    };
    const double t = times_row(2);
    return Vec3d{times_row(0) + t / 2, times_row(1) + t / 2, t}.as<float>();
  };
  return {.origin = apply(grid.centre_mm(0), 1),
          .per_x = apply({grid.voxel_mm.x, 0, 0}, 0),
          .per_y = apply({0, grid.voxel_mm.y, 0}, 0),
          .per_z = apply({0, 0, grid.voxel_mm.z}, 0)};
}

std::vector<ViewMatrix> matrices_in(const NumberTable& table, std::int64_t views,
                                    const ct::Grid& grid) {
  const bool is_by_rows = table.shape.back() == 4 || table.shape.back() == kMatrixSize;
  if (!is_by_rows || std::ssize(table.values) != kMatrixSize * views) {
    throw bad_input(fmt::format("it has shape {}; {} views take {} lines of 12 numbers, or {} of 4",
                                format_shape(table.shape), views, views, 3 * views));
  }
  std::vector<ViewMatrix> matrices;
  for (std::int64_t view = 0; view < views; ++view) {
    const std::span<const double> rows =
        std::span(table.values).subspan(view * kMatrixSize, kMatrixSize);
    if (rows.back() <= 0) {
      throw bad_input(fmt::format(
          "matrix {} puts the volume's centre behind the source; its last number must be positive",
          view + 1));
    }
    matrices.push_back(from_file(rows, grid));
  }
  return matrices;
}

Task task_of_files(const Settings& given, const Inputs& files) {
  for (const std::string needed : {"matrices", "size", "voxel"}) {
    if (!given.has(needed)) throw bad_input("`views` needs `" + needed + "` too");
  }
  for (const auto& [name, value] : given.values()) {
    if (contains(std::array{"views", "matrices", "size", "voxel", "seed"}, name)) continue;
    throw bad_input("`views` and `matrices` leave nothing for `" + name + "` to set");
  }
  const Layout& layout = files.layout("views");
  const Extent views = layout.extent();
  if (layout.shape.size() < 2 || views.count() != layout.count()) {
    throw bad_input(
        fmt::format("{}: views have the axes [view][row][column], and this has shape {}",
                    given.text("views"), format_shape(layout.shape)));
  }
  const std::vector<double> voxel = given.sides("voxel", 3);
  Task task{.settings = given.with({{"detector", fmt::format("{}x{}", views.x, views.y)},
                                    {"projections", std::to_string(views.z)}}),
            .grid = {given.extent("size"), {voxel[0], voxel[1], voxel[2]}}};
  task.options = {task.grid.size, {views.x, views.y}, within(given.text("matrices"), [&] {
                    return matrices_in(*files.tables.at("matrices"), views.z, task.grid);
                  })};
  return task;
}

}  // namespace

std::vector<Parameter> parameters() {
  std::vector<Parameter> all = ct::geometry_parameters();
  all.push_back({.name = "tilt",
                 .help = "Turns the orbit about the x axis",
                 .unit = "degrees",
                 .range = {-90, 90}});
  all.push_back({.name = "views",
                 .type = Parameter::Type::file,
                 .help = "Filtered views, in place of noise"});
  all.push_back({.name = "matrices",
                 .type = Parameter::Type::file,
                 .help = "A 3 × 4 matrix for each of those, from millimetres to pixels"});
  all.push_back(seed_parameter());
  return all;
}

std::vector<InputSpec> inputs() {
  std::vector<InputSpec> all = ct::geometry_inputs();
  all.push_back({.name = "matrices", .kind = InputSpec::Kind::table});
  all.push_back({.name = "views", .synthesized_from = {"detector", "projections", "seed"}});
  return all;
}

Task resolve(const Settings& given, const Inputs& files) {
  Task task = given.has("views") ? task_of_files(given, files) : synthetic_task(given, files);
  task.settings = task.settings.with(defaults_of({seed_parameter()})).with(given.only({"seed"}));
  return task;
}

}  // namespace triptych::backproject
