// Times, values and stages, as a reader of the report sees them.
#pragma once

#include <string>

#include "harness/results/reading.hpp"
#include "harness/studies/study.hpp"

namespace triptych {

inline constexpr const char* kExtrapolatedMark = "†";
inline constexpr const char* kThrottledMark = "‡";
inline constexpr const char* kNothing = "–";

// The marks to append to a time, or to a figure derived from one.
std::string marks_of(const Caveats& caveats);
// The mark and the note ("‡ throttled by power") for a row's `throttled` cell. Both are empty if it
// was not throttled.
std::string marks_in(const Row& row);
std::string throttle_note(const Row& row);

struct TimeUnit {
  const char* name;
  double ms;
};

// Seconds from 2 s on, and otherwise milliseconds.
TimeUnit unit_for(double longest_ms);
// Never with an exponent: "0.0123", "1.75", "12300".
std::string three_digits(double number);
// "12.3 ms", "4.56 s"
std::string format_time(double ms);
// "45 s", "3 min 20 s", "2 h 5 min"
std::string format_duration(double seconds);

// "size 64×64×64, view near"
std::string settings_label(const Settings& settings);

// True for "64x64x64", and for a single number.
bool has_equal_sides(const std::string& extent);
// "1024²", "512×512×350"
std::string extent_label(const std::string& extent);
// As that, but with powers only if all of the axis' values have equal sides.
std::string value_label(const Study& study, const std::string& axis, const std::string& value);
// "detector (pixels)"
std::string axis_label(const Study& study, const std::string& axis);
// "CUDA 2.0, detector 1024², near"
std::string position_label(const Study& study, const Settings& position);
// The settings that all of `points` share, other than those on the `shown` axes.
std::string fixed_label(const Study& study, const std::vector<Settings>& points,
                        const AxisNames& shown);
// "compute time"
std::string stage_label(const std::string& stage);
// The exhibit's figure, or else that stage's time per any counts.
std::string shown_label(const Exhibit& exhibit, const std::string& stage);

}  // namespace triptych
