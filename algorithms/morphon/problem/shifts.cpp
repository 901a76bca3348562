#include "algorithms/morphon/problem/shifts.hpp"

#include <array>
#include <cmath>

#include "algorithms/morphon/cpu/simd.hpp"

namespace triptych::morphon {
namespace {

// Each cell's weight, times its value to the power of 0, 1 and 2.
using Moments = std::array<std::vector<float>, 3>;

// Rows are `pitch` apart, and start after `margin` zeros. Values are scaled to at most 1, and
// tiny ones dropped, so that no product overflows or is subnormal.
Moments moments_of(const Image<Cell>& cells, std::int64_t margin, std::int64_t pitch) {
  constexpr double kTiny = 1e-7;
  const Extent& size = cells.size();
  double largest = 0;
  for (const Cell& cell : cells.values()) largest = std::max(largest, std::abs(cell.value));

  Moments moments;
  for (std::vector<float>& moment : moments) moment.resize(size.y * size.z * pitch);
  for (std::int64_t i = 0; i < size.count(); ++i) {
    const auto [value, weight] = cells[i];
    const double scaled = std::abs(value) > kTiny * largest ? value / largest : 0;
    const std::int64_t place = i / size.x * pitch + margin + i % size.x;
    moments[0][place] = static_cast<float>(weight);
    moments[1][place] = static_cast<float>(weight * scaled);
    moments[2][place] = static_cast<float>(weight * scaled * scaled);
  }
  return moments;
}

// Sums for all the shifts along x at once: each fixed cell weights a piece of a row of the other
// image.
class RowCorrelator {
 public:
  RowCorrelator(const Image<Cell>& fixed, const Image<Cell>& other, std::int64_t shifts_along_x)
      : width_(static_cast<int>(shifts_along_x)), fixed_(moments_of(fixed, 0, fixed.size().x)) {
    const Extent& size = fixed.size();
    const std::int64_t room = kStrip * ceil_div(width_, kStrip);
    const std::int64_t pitch = size.x + room;
    other_ = moments_of(other, width_ / 2, pitch);
    for (std::size_t power = 0; power < other_.size(); ++power) {
      for (std::int64_t i = 0; i < size.count(); ++i)
        pieces_.at(power).push_back(&other_.at(power)[i / size.x * pitch + i % size.x]);
    }
    for (std::vector<float>& sums : sums_) sums.resize(room);
  }

  // Pairs `count` fixed cells, from `first` on, with the other image's from `other_first` on.
  void add(std::int64_t first, std::int64_t other_first, std::int64_t count,
           std::span<Correlation> along_x) {
    for (std::size_t term = 0; term < kPowers.size(); ++term) {
      const auto [fixed_power, other_power] = kPowers.at(term);
      sum_rows(std::span(pieces_.at(other_power)).subspan(other_first, count),
               &fixed_.at(fixed_power)[first], sums_.at(term).data(), width_);
    }
    const auto& [a, b, weight, aa, bb, ab] = sums_;
    for (int x = 0; x < width_; ++x)
      along_x[x].add_sums({a[x], b[x], weight[x]}, {aa[x], bb[x], ab[x]});
  }

 private:
  // Of the fixed value a and the other value b, in each of a correlation's sums.
  static constexpr std::array<std::pair<int, int>, 6> kPowers{
      {{1, 0}, {0, 1}, {0, 0}, {2, 0}, {0, 2}, {1, 1}}};

  int width_;
  Moments fixed_;
  Moments other_;
  std::array<std::vector<const float*>, 3> pieces_;  // for each cell, where its lowest shift lands
  std::array<std::vector<float>, kPowers.size()> sums_;
};

}  // namespace

std::vector<Correlation> correlate_at_shifts(const Image<Cell>& fixed, const Image<Cell>& other,
                                             const Extent& shifts) {
  const Extent& size = fixed.size();
  RowCorrelator correlator(fixed, other, shifts.x);
  std::vector<Correlation> correlations(shifts.count());
  for (std::int64_t line = 0; line < shifts.y * shifts.z; ++line) {
    const std::int64_t dy = line % shifts.y - shifts.y / 2;
    const std::int64_t dz = line / shifts.y - shifts.z / 2;
    const auto along_x = std::span(correlations).subspan(line * shifts.x, shifts.x);
    const std::int64_t first_y = std::max<std::int64_t>(0, -dy);
    const std::int64_t first_z = std::max<std::int64_t>(0, -dz);
    const std::int64_t offset = (dz * size.y + dy) * size.x;
    for (std::int64_t z = first_z; z < first_z + size.z - std::abs(dz); ++z) {
      const std::int64_t first = (z * size.y + first_y) * size.x;
      correlator.add(first, first + offset, (size.y - std::abs(dy)) * size.x, along_x);
    }
  }
  return correlations;
}

}  // namespace triptych::morphon
