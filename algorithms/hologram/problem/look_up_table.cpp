#include "algorithms/hologram/problem/look_up_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "algorithms/hologram/light.hpp"
#include "backends/error.hpp"

namespace triptych::hologram {
namespace {

constexpr int kStepsOfACurve = 1024;

float level_at(const NumberTable& table, std::size_t row, std::size_t width, std::size_t column) {
  const double level = table.values[row * width + column];
  if (level >= 0 && level <= 255) return static_cast<float>(level);
  throw bad_input(fmt::format("{}: {} is no grey level from 0 to 255", table.place_of(row), level));
}

// Reads the only column, or the second of two if the first numbers the rows.
std::vector<float> listed_levels(const NumberTable& table) {
  const std::size_t width =
      table.shape.size() == 2 && table.shape.front() > 1 ? table.shape.back() : 1;
  if (width > 2 || table.shape.size() > 2) {
    throw bad_input("a look-up table of more than two columns needs a header that names 'grey'");
  }
  std::vector<float> levels;
  for (std::size_t row = 0; row < table.values.size() / width; ++row) {
    if (width == 2 && table.values[2 * row] != table.values.front() + static_cast<double>(row)) {
      throw bad_input(
          table.place_of(row) +
          ": the first column does not count the rows; name the columns 'phase' and 'grey'");
    }
    levels.push_back(level_at(table, row, width, width - 1));
  }
  return levels;
}

// Interpolates the measured pairs of grey and phase, over 2π from the lowest phase.
std::vector<float> levels_along_curve(const NumberTable& table) {
  std::map<double, float> curve;
  for (std::size_t row = 0; row < table.values.size() / 2; ++row) {
    curve.emplace(table.values[2 * row + 1], level_at(table, row, 2, 0));
  }
  const double least = curve.begin()->first;
  const double span = curve.rbegin()->first - least;
  const auto gaps = static_cast<double>(std::max<std::size_t>(curve.size() - 1, 1));
  if (span + span / gaps < 0.98 * kTurn || span > 5 * kTurn) {
    throw bad_input(
        fmt::format("its phases span {:.3g} radians, and must cover 2π; another unit goes into the "
                    "header, as in `phase (deg)`",
                    span));
  }
  std::vector<float> levels;
  for (int step = 0; step < kStepsOfACurve; ++step) {
    const double phase = least + kTurn * static_cast<double>(step) / kStepsOfACurve;
    const auto above = curve.upper_bound(phase);
    const auto [from, level] = *std::prev(above);
    const double slope = above == curve.end() ? 0 : (above->second - level) / (above->first - from);
    levels.push_back(static_cast<float>(level + slope * (phase - from)));
  }
  return levels;
}

}  // namespace

LookUpTable::LookUpTable() : levels_(256) {
  std::iota(levels_.begin(), levels_.end(), 0);
}

LookUpTable::LookUpTable(const NumberTable& table)
    : levels_(table.names.size() == 2 ? levels_along_curve(table) : listed_levels(table)) {
  if (levels_.size() < 2 || std::ranges::max(levels_) <= 1) {
    throw bad_input("a look-up table has at least two grey levels, on a scale from 0 to 255");
  }
  for (float& level : levels_) level = std::round(level);
}

std::vector<ColumnSpec> LookUpTable::columns() {
  return {{.names = {"grey", "gray", "greylevel", "graylevel"}, .required = true},
          {.names = {"phase"},
           .units = {{"rad", 1},
                     {"radian", 1},
                     {"deg", kTurn / 360},
                     {"degree", kTurn / 360},
                     {"pi", kTurn / 2},
                     {"wave", kTurn}}}};
}

std::uint8_t LookUpTable::grey(float radians) const {
  const float steps_per_radian = static_cast<float>(levels_.size()) / kTurn;
  const auto step = static_cast<std::size_t>(std::lround(radians * steps_per_radian));
  return static_cast<std::uint8_t>(levels_[step % levels_.size()]);
}

}  // namespace triptych::hologram
