#include "algorithms/hologram/look_up_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "algorithms/hologram/phasor.hpp"
#include "backends/error.hpp"

namespace triptych::hologram {
namespace {

// Numbers in a file are rounded, so a step may be off by a tenth.
void require_even_steps(const NumberTable& table) {
  const std::int64_t rows = table.shape.front();
  const double first = table.values.front();
  const double step = (table.values[2 * (rows - 1)] - first) / static_cast<double>(rows - 1);
  for (std::int64_t row = 1; row < rows; ++row) {
    const double miss = table.values[2 * row] - (first + step * static_cast<double>(row));
    if (std::abs(miss) < step / 10) continue;
    throw bad_input(table.place_of(row) + ": the first of two columns must rise in even steps");
  }
}

}  // namespace

LookUpTable::LookUpTable() : levels_(256) {
  std::iota(levels_.begin(), levels_.end(), 0);
}

LookUpTable::LookUpTable(const NumberTable& table) {
  const std::int64_t count = std::ssize(table.values);
  const bool counted =
      table.shape.size() == 2 && table.shape.front() > 1 && table.shape.back() == 2;
  if (count < 2 || (!counted && std::ranges::max(table.shape) != count)) {
    throw bad_input(fmt::format(
        "a look-up table is a column of grey levels, with or without a column of steps before it; "
        "this has shape {}",
        format_shape(table.shape)));
  }
  if (counted) require_even_steps(table);
  const std::int64_t width = counted ? 2 : 1;
  for (std::int64_t row = 0; row < count / width; ++row) {
    const double level = table.values[width * (row + 1) - 1];
    if (level < 0 || level > 255) {
      throw bad_input(
          fmt::format("{}: {} is no grey level from 0 to 255", table.place_of(row), level));
    }
    levels_.push_back(static_cast<float>(std::round(level)));
  }
  if (std::ranges::max(levels_) <= 1 && levels_.size() > 2) {
    throw bad_input("no level is above 1; grey levels run from 0 to 255");
  }
}

std::uint8_t LookUpTable::grey(float radians) const {
  const float steps_per_radian = static_cast<float>(levels_.size()) / kTurn;
  const auto step = static_cast<std::size_t>(std::lround(radians * steps_per_radian));
  return static_cast<std::uint8_t>(levels_[step % levels_.size()]);
}

}  // namespace triptych::hologram
