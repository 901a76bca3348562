#include "algorithms/ct/scan/lost_views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/common/median.hpp"
#include "algorithms/ct/scan/sinogram.hpp"
#include "algorithms/ct/scan_settings.hpp"
#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych::ct {
namespace {

constexpr std::int64_t kMaxRows = 16;
// As shares of the brightest view's signal: what is no signal at all, and what is well above noise.
constexpr double kNoSignal = 0.001;
constexpr double kClearSignal = 0.05;
// A shutter or a tube takes up to this many views to go dark.
constexpr std::size_t kFadeViews = 3;
// Signals within this ratio of each other are at one level.
constexpr double kSameLevel = 0.9;
// A fall to this share of a steady level is a loss of the beam.
constexpr double kFallenShare = 1.0 / 3;

template <class Value>
double mean_of_row(const std::vector<Value>& values, std::int64_t row, std::int64_t columns) {
  const auto pixels = std::span(values).subspan(row * columns, columns);
  return std::accumulate(pixels.begin(), pixels.end(), 0.0) / static_cast<double>(columns);
}

// Whether successive views look from nearly the same side, unlike those of a golden-angle scan.
bool are_in_sequence(const std::vector<double>& degrees) {
  constexpr double kMaxStepDegrees = 5;
  std::vector<double> steps;
  for (std::size_t view = 1; view < degrees.size(); ++view)
    steps.push_back(std::abs(std::remainder(degrees[view] - degrees[view - 1], 360)));
  return steps.empty() || upper_median(steps) <= kMaxStepDegrees;
}

// Whether the signal is steady up to `view`, and then falls. A plate that turns edge-on darkens
// whole views too, but not so suddenly.
bool falls_after(std::size_t view, std::span<const double> signals) {
  const auto [low, high] = std::ranges::minmax(signals.subspan(view - kFadeViews, kFadeViews + 1));
  const auto next = signals.subspan(view + 1, std::min(kFadeViews, signals.size() - view - 1));
  return low > kSameLevel * high && std::ranges::min(next) < kFallenShare * signals[view];
}

// Marks the views of each fall, and those after it until the beam is back.
void mark_falls(std::span<const double> signals, std::vector<bool>& is_lost) {
  const double clear_signal = kClearSignal * std::ranges::max(signals);
  for (std::size_t lit = kFadeViews; lit + 1 < signals.size(); ++lit) {
    if (signals[lit] < clear_signal || is_lost[lit] || !falls_after(lit, signals)) continue;
    const double fallen = kFallenShare * signals[lit];
    std::size_t view = lit + 1;
    for (; signals[view] >= fallen; ++view) {
      if (signals[view] < kSameLevel * signals[lit]) is_lost[view] = true;
    }
    for (; view < signals.size() && signals[view] < fallen; ++view) is_lost[view] = true;
  }
}

// A view without signal is lost in any scan. But where no dark field is given, a closed shutter
// leaves the detector's offset, and then only its neighbours show that a view is dark.
std::vector<bool> find_lost_views(std::vector<double> signals, bool is_in_sequence) {
  const double brightest = std::ranges::max(signals);
  std::vector<bool> is_lost(signals.size());
  if (brightest <= 0) return is_lost;
  for (std::size_t view = 0; view < signals.size(); ++view)
    is_lost[view] = signals[view] < kNoSignal * brightest;
  if (!is_in_sequence) return is_lost;

  // Read backwards, the beam's return is a fall too.
  for (int direction = 0; direction < 2; ++direction) {
    mark_falls(signals, is_lost);
    std::ranges::reverse(signals);
    is_lost = {is_lost.rbegin(), is_lost.rend()};
  }
  return is_lost;
}

// "7", "301 to 310", counted from 1.
std::vector<std::string> ranges_of(const std::vector<bool>& is_lost) {
  std::vector<std::string> ranges;
  for (auto start = std::ranges::find(is_lost, true); start != is_lost.end();) {
    const auto end = std::find(start, is_lost.end(), false);
    const auto first = start - is_lost.begin() + 1;
    const auto last = end - is_lost.begin();
    ranges.push_back(first == last ? std::to_string(first) : fmt::format("{} to {}", first, last));
    start = std::find(end, is_lost.end(), true);
  }
  return ranges;
}

}  // namespace

std::vector<double> signal_of_views(ArrayView<const float> counts, const FlatField& field) {
  const Extent detector{field.columns, std::ssize(field.dark) / field.columns};
  const std::vector<std::int64_t> rows = evenly_spread(detector.y, kMaxRows);
  double dark = 0;
  for (const std::int64_t row : rows)
    dark += mean_of_row(field.dark, row, detector.x) / static_cast<double>(rows.size());

  const std::vector<float> row_of_each_view = mean_rows(counts, detector, {rows});
  std::vector<double> signals(counts.size() / detector.count());
  for (std::int64_t view = 0; view < std::ssize(signals); ++view)
    signals[view] = mean_of_row(row_of_each_view, view, detector.x) - dark;
  return signals;
}

void require_no_lost_views(const std::vector<double>& signals, const Settings& given,
                           const Inputs& files) {
  const bool is_in_sequence = are_in_sequence(listed_degrees(given, files));
  const std::vector<std::string> lost = ranges_of(find_lost_views(signals, is_in_sequence));
  if (lost.empty()) return;
  throw bad_input(fmt::format(
      "{}: these views, counted from 1, are dark, as if the beam was off or blocked: {}. Leave "
      "them out, and give the `{}` of the others",
      given.text("scan"), join(lost, ", "), given.has("vectors") ? "vectors" : "angles"));
}

}  // namespace triptych::ct
