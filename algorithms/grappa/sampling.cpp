#include "algorithms/grappa/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "backends/device.hpp"
#include "backends/error.hpp"

namespace triptych::grappa {
namespace {

// What was acquired of each line, from its first sample to its last.
class Lines {
 public:
  Lines(const Mask& mask, Axis axis)
      : points_(static_cast<int>(axis == Axis::y ? mask.size.x : mask.size.y)),
        ranges_(axis == Axis::y ? mask.size.y : mask.size.x) {
    for (int line = 0; line < std::ssize(ranges_); ++line) {
      Range& range = ranges_[line];
      for (int point = 0; point < points_; ++point) {
        const std::int64_t at =
            axis == Axis::y ? line * mask.size.x + point : point * mask.size.x + line;
        if (mask.acquired[at] == 0) continue;
        range = {range.count() == 0 ? point : range.first, point + 1};
        ++samples_;
      }
      if (range.count() > 0) acquired_.push_back(line);
    }
    if (acquired_.empty()) throw bad_input("all its samples are 0");
  }

  [[nodiscard]] bool has_gaps() const {
    return acquired_.back() - acquired_.front() >= std::ssize(acquired_);
  }

  // A sample may be 0 by chance, but not one in ten.
  void require_unbroken() const {
    std::int64_t spanned = 0;
    for (const Range& range : ranges_) spanned += range.count();
    if (spanned == 0 || 10 * samples_ >= 9 * spanned) return;
    throw bad_input(
        fmt::format("its sampling is irregular: {} % of the samples within its lines are missing, "
                    "and GRAPPA needs whole lines",
                    100 - 100 * samples_ / spanned));
  }

  // The commonest distance between lines that are not neighbours, and the first line with it.
  [[nodiscard]] std::pair<int, int> lattice() const {
    std::map<int, std::vector<int>, std::greater<>> by_distance;
    for (std::size_t i = 1; i < acquired_.size(); ++i) {
      const int distance = acquired_[i] - acquired_[i - 1];
      if (distance > 1) by_distance[distance].push_back(acquired_[i - 1]);
    }
    const auto commonest = std::ranges::max_element(
        by_distance, {}, [](const auto& entry) { return entry.second.size(); });
    return {commonest->first, commonest->second.front() % commonest->first};
  }

  [[nodiscard]] bool lie_on_lattice(const Sampling& sampling) const {
    for (int line = acquired_.front(); line <= acquired_.back(); ++line) {
      const bool is_due =
          line % sampling.acceleration == sampling.offset || sampling.block.lines.has(line);
      if (is_due != (ranges_[line].count() > 0)) return false;
    }
    return true;
  }

  // It counts only the lines outside the block.
  [[nodiscard]] double mean_distance(Range block) const {
    const int spanned = acquired_.back() - acquired_.front() - (block.count() - 1);
    return spanned / static_cast<double>(std::ssize(acquired_) - block.count());
  }

  [[nodiscard]] Range readout() const {
    Range hull{points_, 0};
    for (const int line : acquired_)
      hull = {std::min(hull.first, ranges_[line].first), std::max(hull.end, ranges_[line].end)};
    return hull;
  }

  [[nodiscard]] std::vector<int> whole_lines(const Sampling& sampling) const {
    std::vector<int> whole = acquired_;
    std::erase_if(whole, [&](int line) {
      const bool is_short = 10 * ranges_[line].count() < 9 * sampling.readout.count();
      const bool on_lattice = sampling.is_even && line % sampling.acceleration == sampling.offset;
      return sampling.block.lines.has(line) && is_short && !on_lattice;
    });
    return whole;
  }

  [[nodiscard]] Block block() const {
    Range longest;
    Range run;
    for (const int line : acquired_) {
      run = {line == run.end ? run.first : line, line + 1};
      if (run.count() > longest.count()) longest = run;
    }
    Range shared{0, points_};
    for (int line = longest.first; line < longest.end; ++line) {
      shared = {std::max(shared.first, ranges_[line].first),
                std::min(shared.end, ranges_[line].end)};
    }
    return {longest, shared};
  }

  // Whole lines stay, and so does whatever a partial-Fourier scan leaves out beyond them.
  [[nodiscard]] std::vector<Range> kept(const Sampling& sampling) const {
    std::vector<Range> kept = ranges_;
    const Range within_reach{acquired_.front() - sampling.acceleration + 1,
                             acquired_.back() + sampling.acceleration};
    for (int line = 0; line < std::ssize(kept); ++line) {
      if (!within_reach.has(line)) kept[line] = {0, points_};
    }
    for (const int line : sampling.whole_lines) kept[line] = {0, points_};
    return kept;
  }

 private:
  int points_;
  std::vector<Range> ranges_;
  std::vector<int> acquired_;
  std::int64_t samples_ = 0;
};

}  // namespace

int Sampling::widest_distance() const {
  int widest = 1;
  for (std::size_t i = 1; i < whole_lines.size(); ++i)
    widest = std::max(widest, whole_lines[i] - whole_lines[i - 1]);
  return std::max(acceleration, std::min(widest, kMaxAcceleration));
}

Mask mask_of(ArrayView<const float> kspace, const Extent& size) {
  if constexpr (kBuiltWithCuda) {
    if (kspace.memory() == Memory::cuda) return mask_on_device(kspace.data(), size);
  }
  const std::int64_t pixels = size.x * size.y;
  Mask mask{{size.x, size.y}, std::vector<std::uint8_t>(pixels)};
  for (std::int64_t coil = 0; coil < size.z; ++coil) {
    const float* parts = &kspace.host()[2 * coil * pixels];
    for (std::int64_t i = 0; i < pixels; ++i) {
      if (parts[2 * i] != 0 || parts[2 * i + 1] != 0) mask.acquired[i] = 1;
    }
  }
  return mask;
}

Sampling find_sampling(const Mask& mask) {
  const Lines rows(mask, Axis::y);
  const Lines columns(mask, Axis::x);
  Sampling sampling{.axis = columns.has_gaps() ? Axis::x : Axis::y};
  const Lines& lines = sampling.axis == Axis::y ? rows : columns;
  if (rows.has_gaps() && columns.has_gaps()) {
    throw bad_input("it has empty lines along both axes, and this GRAPPA fills them along one");
  }
  lines.require_unbroken();
  sampling.block = lines.block();
  if (lines.has_gaps()) {
    std::tie(sampling.acceleration, sampling.offset) = lines.lattice();
    sampling.is_even = lines.lie_on_lattice(sampling);
  }
  if (!sampling.is_even) {
    const double distance = lines.mean_distance(sampling.block.lines);
    sampling.acceleration = std::max(2, static_cast<int>(std::lround(distance)));
    sampling.offset = 0;
  }
  sampling.readout = lines.readout();
  sampling.whole_lines = lines.whole_lines(sampling);
  sampling.kept = lines.kept(sampling);
  return sampling;
}

Block find_block(const Mask& mask, Axis axis) {
  const Lines lines(mask, axis);
  lines.require_unbroken();
  const Block block = lines.block();
  if (block.lines.count() == 1)
    throw bad_input("that is no calibration block: it has no two neighbouring lines");
  return block;
}

}  // namespace triptych::grappa
