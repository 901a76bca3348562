// An axis of a panel: its range, and ticks whose labels do not collide.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/statistics.hpp"
#include "harness/report/figures/sheet.hpp"

namespace triptych {

struct Tick {
  std::string label;
  double position;
};

struct Scale {
  double low = 0;
  double high = 1;
  bool is_logarithmic = false;
  std::vector<Tick> ticks;
  bool has_upright_labels = false;

  // From 0 at `low` to 1 at `high`.
  [[nodiscard]] double share_at(double value) const;
  // Extends the range at each end, by these shares of its length.
  [[nodiscard]] Scale widened(double below, double above) const;
  // With up to about `count` ticks at round values.
  [[nodiscard]] Scale with_round_ticks(double count) const;
  // For a horizontal axis of this `length`. Leaves out ticks whose labels would collide.
  [[nodiscard]] Scale thinned(double length, const Sheet& sheet) const;

  // The room that the labels take beside a vertical axis, or below a horizontal one.
  [[nodiscard]] double room_beside(const Sheet& sheet) const;
  [[nodiscard]] double room_below(const Sheet& sheet) const;
  // `axis` is 'x' or 'y'.
  [[nodiscard]] std::string commands(char axis, const Sheet& sheet) const;
};

// What a value covers on an axis: its interval, or without one just itself.
inline Interval extent_of(double value, const std::optional<Interval>& interval) {
  return interval.value_or(Interval{value, value});
}

// Starts at 0, unless the values span so much that it is logarithmic.
Scale scale_for_values(double lowest, double highest);
// A place for each name, from 0. They stand upright if they do not fit side by side in `length`.
Scale scale_for_names(const std::vector<std::string>& names, double length, const Sheet& sheet);

// "time (ms), logarithmic"
std::string label_on(const Scale& scale, const std::string& label);

}  // namespace triptych
