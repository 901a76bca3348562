#include "algorithms/ct/scan/lost_views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "algorithms/common/median.hpp"
#include "algorithms/ct/scan/sinogram.hpp"
#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych::ct {
namespace {

constexpr std::int64_t kMaxRows = 16;
// As shares of the median view's signal.
constexpr double kDarkShare = 0.05;
constexpr double kLitShare = 0.25;

struct ViewRange {
  std::int64_t first;
  std::int64_t last;
};

template <class Value>
double mean_of_row(const std::vector<Value>& values, std::int64_t row, std::int64_t columns) {
  const auto pixels = std::span(values).subspan(row * columns, columns);
  return std::accumulate(pixels.begin(), pixels.end(), 0.0) / static_cast<double>(columns);
}

std::vector<ViewRange> ranges_below(double level, const std::vector<double>& signals) {
  std::vector<ViewRange> ranges;
  for (std::int64_t view = 0; view < std::ssize(signals); ++view) {
    if (signals[view] >= level) continue;
    if (ranges.empty() || ranges.back().last != view - 1) ranges.push_back({view, view});
    ranges.back().last = view;
  }
  return ranges;
}

// A plate that turns edge-on also darkens whole views, but gradually. So dark views count as lost
// only if a well-lit one adjoins them.
std::vector<ViewRange> find_lost_views(const std::vector<double>& signals) {
  const double usual = upper_median(signals);
  if (usual <= 0) return {};
  const auto is_lit = [&](std::int64_t view) {
    return view >= 0 && view < std::ssize(signals) && signals[view] > kLitShare * usual;
  };
  std::vector<ViewRange> lost = ranges_below(kDarkShare * usual, signals);
  std::erase_if(lost, [&](const ViewRange& dark) {
    return !is_lit(dark.first - 1) && !is_lit(dark.last + 1);
  });
  return lost;
}

std::string list_of(const std::vector<ViewRange>& ranges) {
  constexpr std::size_t kMaxListed = 12;
  std::vector<std::string> words;
  for (const auto& [first, last] : std::span(ranges).first(std::min(ranges.size(), kMaxListed)))
    words.push_back(first == last ? std::to_string(first) : fmt::format("{} to {}", first, last));
  if (ranges.size() > kMaxListed) words.emplace_back("and more");
  return join(words, ", ");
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

void require_no_lost_views(const std::vector<double>& signals, const std::string& path) {
  const std::vector<ViewRange> lost = find_lost_views(signals);
  if (lost.empty()) return;
  throw bad_input(fmt::format(
      "{}: these views, counted from 0, are dark, as if the beam was off or the frame was lost: "
      "{}. Leave them out, and give the `angles` of the others",
      path, list_of(lost)));
}

}  // namespace triptych::ct
