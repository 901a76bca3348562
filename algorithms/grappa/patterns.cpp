#include "algorithms/grappa/patterns.hpp"

#include <fmt/core.h>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych::grappa {
namespace {

Window window_on(const Extent& size, Axis axis) {
  const auto width = static_cast<int>(size.x);
  const auto height = static_cast<int>(size.y);
  if (axis == Axis::y) return {0, width * height, width, 1, height, width};
  return {0, width * height, 1, width, width, height};
}

Window calibration_window(const Options& options, const Sampling& sampling) {
  Window block = window_on(options.calibration.value_or(options.size), sampling.axis);
  if (options.calibration) block.start = static_cast<int>(options.size.count());
  block.start = block.index(0, sampling.block.lines.first, sampling.block.points.first);
  block.lines = sampling.block.lines.count();
  block.points = sampling.block.points.count();
  return block;
}

// Only on the lattice must the block hold the whole kernel. Otherwise one gap is enough.
void require_large_block(const Options& options, const Sampling& sampling) {
  const auto& [lines, points] = sampling.block;
  if (lines.count() == 1) {
    throw bad_input(
        "it has no calibration block, as no two neighbouring lines were acquired; give one with "
        "`calibration`");
  }
  const std::int64_t kernel_lines = options.weights == Weights::lattice ? options.kernel.y : 2;
  const std::int64_t needed = (kernel_lines - 1) * sampling.acceleration + 1;
  if (lines.count() >= needed && points.count() >= options.kernel.x) return;
  throw bad_input(
      fmt::format("a calibration block of {} lines of {} is too small: at R = {}, a kernel of "
                  "{}x{} spans {} lines; give a smaller `kernel` or a larger `calibration`",
                  lines.count(), counted(std::max(points.count(), 0), "point"),
                  sampling.acceleration, options.kernel.x, kernel_lines, needed));
}

Range centred_points(const Options& options) {
  const auto half = static_cast<int>(options.kernel.x / 2);
  return {-half, half + 1};
}

Pattern lattice_pattern(const Options& options, const Sampling& sampling) {
  const Window slice = window_on(options.size, sampling.axis);
  const int step = sampling.acceleration;
  const auto each_side = static_cast<int>(options.kernel.y / 2);
  Pattern pattern{.stencil = {.source_points = centred_points(options), .target_lines = step - 1},
                  .points = {0, slice.points}};
  for (int i = 1 - each_side; i <= each_side; ++i)
    pattern.stencil.source_lines.push_back(i * step - 1);
  const int first = sampling.offset == 0 ? 0 : sampling.offset - step;
  for (int line = first; line < slice.lines; line += step) pattern.gaps.push_back(line + 1);
  return pattern;
}

// The farthest apart that a kernel's lines may be. Within half the block, each of them passes over
// the centre of k-space as the kernel slides. Only the scan's usual gap may be wider.
int longest_span(const Sampling& sampling) {
  const int block = sampling.block.lines.count();
  const int usual_gap = sampling.acceleration + (sampling.is_even ? 0 : 1);
  return std::max(block / 2, std::min(usual_gap, block - 1));
}

// Both sides run from the gap outwards. The lines that lie farthest out go first.
std::vector<int> from_both_sides(std::vector<int> before, std::vector<int> after, int span) {
  while (after.back() - before.back() > span) {
    const bool before_is_longer = before.front() - before.back() > after.back() - after.front();
    (before_is_longer ? before : after).pop_back();
  }
  before.insert(before.end(), after.begin(), after.end());
  std::ranges::sort(before);
  return before;
}

std::vector<int> from_one_side(std::vector<int> side, int span) {
  const int nearest = side.front();
  std::erase_if(side, [&](int line) { return std::abs(line - nearest) > span; });
  std::ranges::sort(side);
  return side;
}

// The acquired lines that fill a missing one. None, if it is too far from them all.
std::vector<int> neighbours_of(int line, const Options& options, const Sampling& sampling) {
  const std::vector<int>& acquired = sampling.whole_lines;
  const auto next = std::ranges::upper_bound(acquired, line);
  const std::int64_t each_side = options.kernel.y / 2;
  const auto previous = std::make_reverse_iterator(next);
  const std::vector<int> before(previous, previous + std::min(each_side, next - acquired.begin()));
  const std::vector<int> after(next, next + std::min(each_side, acquired.end() - next));

  const int span = longest_span(sampling);
  const int widest_gap = std::min(span, kMaxAcceleration);
  if (!before.empty() && !after.empty() && after.front() - before.front() <= widest_gap)
    return from_both_sides(before, after, span);

  // At an end of k-space, or in a gap too wide to bridge, only the nearer side counts.
  const auto distance_to = [&](const std::vector<int>& side) {
    return side.empty() ? kMaxSide : std::abs(side.front() - line);
  };
  const std::vector<int>& nearer = distance_to(before) <= distance_to(after) ? before : after;
  const int reach = widest_gap / 2;
  if (distance_to(nearer) > reach) return {};
  return from_one_side(nearer, span - reach);
}

void add_gap(const Stencil& stencil, int gap, std::vector<Pattern>& patterns) {
  for (Pattern& pattern : patterns) {
    if (pattern.stencil.source_lines != stencil.source_lines ||
        pattern.stencil.target_lines != stencil.target_lines)
      continue;
    pattern.gaps.push_back(gap);
    return;
  }
  patterns.push_back({.stencil = stencil, .gaps = {gap}});
}

// A gap is a run of missing lines that have the same neighbours.
std::vector<Pattern> patterns_of_lines(const Options& options, const Sampling& sampling) {
  const auto lines = static_cast<int>(sampling.kept.size());
  std::vector<std::vector<int>> neighbours(lines);
  for (int line = 0; line < lines; ++line) {
    if (sampling.kept[line].count() < sampling.readout.count())
      neighbours[line] = neighbours_of(line, options, sampling);
  }
  std::vector<Pattern> patterns;
  for (int first = 0, end = 0; first < lines; first = end) {
    while (end < lines && neighbours[end] == neighbours[first]) ++end;
    if (neighbours[first].empty()) continue;
    Stencil stencil{neighbours[first], centred_points(options), end - first};
    for (int& line : stencil.source_lines) line -= first;
    add_gap(stencil, first, patterns);
  }
  return patterns;
}

// Where the kernel would overhang an end of the readout, only its inner half is used.
void add_along_readout(const Pattern& pattern, Range readout, std::vector<Pattern>& patterns) {
  const auto add = [&](Range points, Range source_points) {
    if (points.count() == 0) return;
    patterns.push_back(pattern);
    patterns.back().points = points;
    patterns.back().stencil.source_points = source_points;
  };
  const Range whole = pattern.stencil.source_points;
  const int half = whole.count() / 2;
  const int inner_first = std::min(readout.first + half, readout.end);
  const int inner_end = std::max(readout.end - half, inner_first);
  add({inner_first, inner_end}, whole);
  add({readout.first, inner_first}, {0, whole.end});
  add({inner_end, readout.end}, {whole.first, 1});
}

std::vector<Gaps> even_runs(const std::vector<int>& lines) {
  std::vector<Gaps> runs;
  for (const int line : lines) {
    if (!runs.empty() && runs.back().count == 1) runs.back().step = line - runs.back().first;
    if (!runs.empty() && runs.back().line(runs.back().count) == line) {
      ++runs.back().count;
    } else {
      runs.push_back({.first = line, .count = 1});
    }
  }
  return runs;
}

}  // namespace

std::vector<Pattern> find_patterns(const Options& options, const Sampling& sampling) {
  if (sampling.whole_lines.empty() || sampling.widest_distance() > options.most_acceleration ||
      std::ssize(sampling.kept) != window_on(options.size, sampling.axis).lines) {
    throw bad_input("this sampling does not go with these options");
  }
  if (sampling.acceleration == 1) return {};
  if (options.weights == Weights::lattice && !sampling.is_even)
    throw bad_input("its lines are unevenly spaced, and `weights=lattice` needs equal distances");
  require_large_block(options, sampling);
  if (options.weights == Weights::lattice) return {lattice_pattern(options, sampling)};
  std::vector<Pattern> patterns;
  for (const Pattern& pattern : patterns_of_lines(options, sampling))
    add_along_readout(pattern, sampling.readout, patterns);
  return patterns;
}

std::vector<Plan> make_plans(const Options& options, const Sampling& sampling,
                             const Pattern& pattern) {
  const Stencil& stencil = pattern.stencil;
  Plan plan{.slice = window_on(options.size, sampling.axis),
            .block = calibration_window(options, sampling),
            .points = pattern.points,
            .source_points = stencil.source_points,
            .spanned_lines = stencil.spanned_lines(),
            .coils = static_cast<int>(options.size.z),
            .kernel_lines = static_cast<int>(stencil.source_lines.size()),
            .target_lines = stencil.target_lines,
            .balance = options.balance};
  std::ranges::copy(stencil.source_lines, plan.source_lines.begin());
  std::vector<Plan> plans;
  for (const Gaps& run : even_runs(pattern.gaps)) {
    plan.gaps = run;
    plans.push_back(plan);
  }
  return plans;
}

}  // namespace triptych::grappa
