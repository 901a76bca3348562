#include "algorithms/hologram/problem/traps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "algorithms/random.hpp"
#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych::hologram {
namespace {

// The column names from the header, or without one x, y, z and power.
std::vector<std::string> names_in(const NumberTable& table) {
  if (!table.names.empty()) return table.names;
  const std::int64_t width = table.shape.size() == 2 ? table.shape.back() : 0;
  if (width < 2 || width > 4) {
    throw bad_input(fmt::format(
        "without a header, a trap table has the columns x, y, and optionally z and power; "
        "this has shape {}",
        format_shape(table.shape)));
  }
  std::vector<std::string> names{"x", "y", "z", "power"};
  names.resize(width);
  return names;
}

std::string place_of(const Trap& trap) {
  return fmt::format("({:.4g}, {:.4g}, {:.4g})", trap.x, trap.y, trap.z);
}

// The phase step in turns between pixels at the modulator's edge. Above 0.5, the trap aliases.
double steepest_step(const Optics& optics, const Trap& trap) {
  const auto step = [&](double place, std::int64_t pixels) {
    return std::abs(place) / optics.field() +
           std::abs(trap.z) * optics.lens_per_depth() * static_cast<double>(pixels - 1);
  };
  return std::max(step(trap.x, optics.slm.x), step(trap.y, optics.slm.y));
}

std::string aliasing_warning(const Optics& optics, const Traps& traps) {
  const auto is_aliased = [&](const Trap& trap) { return steepest_step(optics, trap) > 0.5; };
  const auto first = std::ranges::find_if(traps, is_aliased);
  if (first == traps.end()) return "";
  return fmt::format(
      "{} will alias, such as the one at {} µm: this modulator reaches {:.3g} µm from the axis, "
      "and "
      "less away from z = 0",
      counted(std::ranges::count_if(traps, is_aliased), "trap"), place_of(*first),
      optics.field() / 2);
}

// A spot's radius is the offset that changes the phase across the beam by one turn.
std::string crowding_warning(const Optics& optics, double lit, Traps traps) {
  const double columns = lit * static_cast<double>(optics.slm.x);
  const double rows = lit * static_cast<double>(optics.slm.y);
  const double width = optics.field() / columns;
  const double height = optics.field() / rows;
  const double depth = 4 / (optics.lens_per_depth() * std::pow(std::max(columns, rows), 2));
  std::ranges::sort(traps, {}, &Trap::x);
  for (auto one = traps.begin(); one != traps.end(); ++one) {
    for (auto other = one + 1; other != traps.end() && other->x - one->x < width; ++other) {
      if (std::abs(other->y - one->y) >= height || std::abs(other->z - one->z) >= depth) continue;
      return fmt::format("the traps at {} and {} µm will merge: a spot is {:.2g} by {:.2g} µm",
                         place_of(*one), place_of(*other), width, height);
    }
  }
  return "";
}

}  // namespace

std::vector<ColumnSpec> trap_columns() {
  const ColumnSpec::Units lengths{{"um", 1},    {"micron", 1}, {"micrometer", 1}, {"micrometre", 1},
                                  {"nm", 1e-3}, {"mm", 1e3},   {"m", 1e6}};
  std::vector<ColumnSpec> columns{
      {.names = {"x", "xpos", "xposition"}, .required = true, .units = lengths},
      {.names = {"y", "ypos", "yposition"}, .required = true, .units = lengths},
      {.names = {"z", "zpos", "zposition"}, .units = lengths},
      {.names = {"power"}},
      {.names = {"frame"}}};
  for (ColumnSpec& column : columns) column.item = "trap";
  return columns;
}

std::vector<Traps> frames_in(const NumberTable& table) {
  const std::vector<std::string> names = names_in(table);
  std::map<double, Traps> frames;
  std::map<std::array<double, 4>, std::size_t> rows_by_place;
  for (std::size_t row = 0; row < table.values.size() / names.size(); ++row) {
    const auto value = [&](const char* name, double fallback) {
      const std::size_t column = std::ranges::find(names, name) - names.begin();
      return column < names.size() ? table.values[row * names.size() + column] : fallback;
    };
    const Trap trap{value("x", 0), value("y", 0), value("z", 0), value("power", 1)};
    const double frame = value("frame", 0);
    if (trap.power <= 0) {
      throw bad_input(fmt::format("{}: the power is {}, and must be above 0; leave out a dark trap",
                                  table.place_of(row), trap.power));
    }
    const auto [earlier, is_new] = rows_by_place.insert({{frame, trap.x, trap.y, trap.z}, row});
    if (!is_new) {
      throw bad_input(fmt::format("{} and {} put two traps at {}; for a stronger one, give a power",
                                  table.place_of(earlier->second), table.place_of(row),
                                  place_of(trap)));
    }
    frames[frame].push_back(trap);
  }
  if (frames.empty()) throw bad_input("it lists no trap");
  std::vector<Traps> in_order;
  for (auto& [frame, traps] : frames) in_order.push_back(std::move(traps));
  return in_order;
}

Traps lattice(const Extent& sides, double spacing) {
  const auto place = [&](std::int64_t index, std::int64_t count) {
    return spacing * static_cast<double>(2 * index + 1 - count) / 2;
  };
  Traps traps;
  for (std::int64_t y = 0; y < sides.y; ++y) {
    for (std::int64_t x = 0; x < sides.x; ++x)
      traps.push_back({place(x, sides.x), place(y, sides.y)});
  }
  return traps;
}

// Each trap takes one cell of a grid over the middle half of the field, with a random offset.
Traps scattered(const Optics& optics, std::int64_t count, std::uint64_t seed) {
  const auto side = static_cast<std::int64_t>(std::ceil(std::sqrt(2 * count)));
  const double cell = optics.field() / 2 / static_cast<double>(side);
  const auto pixels = static_cast<double>(std::max(optics.slm.x, optics.slm.y));
  const double depth = 0.05 / (optics.lens_per_depth() * pixels);

  std::uint64_t drawn = std::uint64_t{1} << 32;  // past the draws that the phases use
  const auto stray = [&] { return 2 * random_fraction(seed, drawn++) - 1; };
  Traps traps = lattice({side, side}, cell);
  for (std::int64_t m = 0; m < count; ++m) {
    std::swap(traps[m], traps[m + random_index(seed, drawn++, std::ssize(traps) - m)]);
    traps[m] = {traps[m].x + cell / 4 * stray(), traps[m].y + cell / 4 * stray(), depth * stray()};
  }
  traps.resize(count);
  return traps;
}

Traps turned(Traps traps, double degrees) {
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  for (Trap& trap : traps) {
    trap = {cosine * trap.x - sine * trap.y, sine * trap.x + cosine * trap.y, trap.z, trap.power};
  }
  return traps;
}

void require_near(const Optics& optics, const Traps& traps) {
  for (const Trap& trap : traps) {
    if (steepest_step(optics, trap) <= 2) continue;
    throw bad_input(
        fmt::format("the trap at {} µm is far beyond the {:.3g} µm that this modulator reaches; "
                    "another unit goes into the header, as in `x (nm)`",
                    place_of(trap), optics.field() / 2));
  }
}

double lit_share(const Optics& optics) {
  if (optics.beam == nullptr) return 1;
  const std::span<const float> beam = optics.beam->values();
  const double sum = std::reduce(beam.begin(), beam.end(), 0.0);
  const double power = std::inner_product(beam.begin(), beam.end(), beam.begin(), 0.0);
  return sum / std::sqrt(power * static_cast<double>(beam.size()));
}

std::vector<std::string> warnings_about(const Optics& optics, double lit_share,
                                        const Traps& traps) {
  std::vector<std::string> warnings{aliasing_warning(optics, traps),
                                    crowding_warning(optics, lit_share, traps)};
  std::erase(warnings, "");
  return warnings;
}

}  // namespace triptych::hologram
