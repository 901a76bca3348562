#include "algorithms/grappa/sampling.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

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
                    "and GRAPPA needs whole lines at equal distances",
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

  void require_regular(const Sampling& sampling) const {
    for (int line = acquired_.front(); line <= acquired_.back(); ++line) {
      const bool is_due =
          line % sampling.acceleration == sampling.offset || sampling.block.lines.has(line);
      if (is_due == (ranges_[line].count() > 0)) continue;
      const Range block = sampling.block.lines;
      throw bad_input(fmt::format(
          "its sampling is irregular: most lines are {} apart, but line {} (from 0) is {}",
          sampling.acceleration, line,
          is_due ? "missing"
                 : fmt::format("an extra one, apart from the calibration block of lines {} to {}",
                               block.first, block.end - 1)));
    }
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

  // The lattice stays, and so does whatever a partial-Fourier scan leaves out beyond it.
  [[nodiscard]] std::vector<Range> kept(const Sampling& sampling) const {
    std::vector<Range> kept = ranges_;
    const Range within_reach{acquired_.front() - sampling.acceleration + 1,
                             acquired_.back() + sampling.acceleration};
    for (int line = 0; line < std::ssize(kept); ++line) {
      if (line % sampling.acceleration == sampling.offset || !within_reach.has(line))
        kept[line] = {0, points_};
    }
    return kept;
  }

 private:
  int points_;
  std::vector<Range> ranges_;
  std::vector<int> acquired_;
  std::int64_t samples_ = 0;
};

}  // namespace

Mask mask_of(std::span<const float> kspace, const Extent& size) {
  const std::int64_t pixels = size.x * size.y;
  Mask mask{{size.x, size.y}, std::vector<std::uint8_t>(pixels)};
  for (std::int64_t coil = 0; coil < size.z; ++coil) {
    const float* parts = &kspace[2 * coil * pixels];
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
    lines.require_regular(sampling);
  }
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
