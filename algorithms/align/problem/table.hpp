// The main output: a row for each particle.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "algorithms/align/pose.hpp"

namespace triptych::align {

inline constexpr std::array kColumns{"particle", "reference", "mirror", "angle",
                                     "shift_x",  "shift_y",   "score"};

struct TableRow {
  std::int64_t particle = 0;
  Match match;

  void write(std::span<float> cells) const {
    const Pose& pose = match.pose;
    const auto angle = static_cast<float>(pose.angle);
    const std::array<double, kColumns.size()> values{static_cast<double>(particle),
                                                     static_cast<double>(match.reference),
                                                     pose.mirror ? 1.0 : 0.0,
                                                     angle == 360 ? 0 : angle,
                                                     pose.shift.x,
                                                     pose.shift.y,
                                                     match.score};
    std::ranges::copy(values, cells.begin());
  }

  static TableRow read(std::span<const float> cells) {
    const Pose pose{cells[2] != 0, cells[3], {cells[4], cells[5]}};
    return {std::llround(cells[0]), {std::llround(cells[1]), pose, cells[6]}};
  }
};

template <class Function>
void for_each_row(std::span<const float> table, const Function& function) {
  for (; !table.empty(); table = table.subspan(kColumns.size())) function(TableRow::read(table));
}

}  // namespace triptych::align
