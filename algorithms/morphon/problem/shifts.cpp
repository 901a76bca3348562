#include "algorithms/morphon/problem/shifts.hpp"

// Highway compiles the first part of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/morphon/problem/shifts.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::morphon::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::int64_t kMaxLanes = 8;
constexpr hn::CappedTag<double, kMaxLanes> kDoubles;

// The cells' weights, times their values to the powers of 0, 1 and 2. Each row has a vector of
// zeros on either side.
struct Moments {
  explicit Moments(const Image<Cell>& cells)
      : size(cells.size()), weights(index(0, size.y * size.z)), values(weights), squares(weights) {
    for (std::int64_t i = 0; i < std::ssize(cells.values()); ++i) {
      const auto [value, weight] = cells[i];
      const std::int64_t place = index(i % size.x, i / size.x);
      weights[place] = weight;
      values[place] = weight * value;
      squares[place] = weight * value * value;
    }
  }

  [[nodiscard]] std::int64_t index(std::int64_t x, std::int64_t row) const {
    return row * (size.x + kMaxLanes) + kMaxLanes + x;
  }

  Extent size;
  std::vector<double> weights;
  std::vector<double> values;
  std::vector<double> squares;
};

// Some rows of the fixed image, and where the first one's partner lies in the other image.
struct RowPairs {
  std::int64_t first;
  std::int64_t count;
  std::int64_t other_first;
};

// Adds the rows to the correlations at the shifts `dx`, `dx + 1`, ... along x, each in a lane. The
// fixed values are a, and the others b.
void add_rows(const Moments& fixed, const Moments& other, const RowPairs& rows, std::int64_t dx,
              std::span<Correlation> correlations) {
  const std::int64_t first_x = std::max<std::int64_t>(0, 1 - dx - std::ssize(correlations));
  const std::int64_t end_x = fixed.size.x - std::max<std::int64_t>(0, dx);
  // NOLINTNEXTLINE(readability-isolate-declaration): scalable vectors cannot be array elements.
  auto a = hn::Zero(kDoubles), b = a, weight = a, aa = a, bb = a, ab = a;
  for (std::int64_t row = 0; row < rows.count; ++row) {
    for (std::int64_t x = first_x; x < end_x; ++x) {
      const std::int64_t own = fixed.index(x, rows.first + row);
      const std::int64_t partners = other.index(x + dx, rows.other_first + row);
      const auto own_weight = hn::Set(kDoubles, fixed.weights[own]);
      const auto own_value = hn::Set(kDoubles, fixed.values[own]);
      const auto weights = hn::LoadU(kDoubles, &other.weights[partners]);
      const auto values = hn::LoadU(kDoubles, &other.values[partners]);
      a = hn::MulAdd(own_value, weights, a);
      b = hn::MulAdd(own_weight, values, b);
      weight = hn::MulAdd(own_weight, weights, weight);
      aa = hn::MulAdd(hn::Set(kDoubles, fixed.squares[own]), weights, aa);
      bb = hn::MulAdd(own_weight, hn::LoadU(kDoubles, &other.squares[partners]), bb);
      ab = hn::MulAdd(own_value, values, ab);
    }
  }
  for (std::size_t lane = 0; lane < correlations.size(); ++lane) {
    correlations[lane].add_sums(
        {hn::ExtractLane(a, lane), hn::ExtractLane(b, lane), hn::ExtractLane(weight, lane)},
        {hn::ExtractLane(aa, lane), hn::ExtractLane(bb, lane), hn::ExtractLane(ab, lane)});
  }
}

void add_at_each_x(const Moments& fixed, const Moments& other, const RowPairs& rows,
                   std::span<Correlation> along_x) {
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(kDoubles));
  const std::int64_t count = std::ssize(along_x);
  for (std::int64_t first = 0; first < count; first += lanes) {
    const auto in_lanes = along_x.subspan(first, std::min(lanes, count - first));
    add_rows(fixed, other, rows, first - count / 2, in_lanes);
  }
}

std::vector<Correlation> correlate_all(const Image<Cell>& fixed_cells,
                                       const Image<Cell>& other_cells, const Extent& shifts) {
  const Moments fixed(fixed_cells);
  const Moments other(other_cells);
  const Extent& size = fixed.size;
  std::vector<Correlation> correlations(shifts.count());
  for (std::int64_t line = 0; line < shifts.y * shifts.z; ++line) {
    const std::int64_t dy = line % shifts.y - shifts.y / 2;
    const std::int64_t dz = line / shifts.y - shifts.z / 2;
    const std::int64_t first_y = std::max<std::int64_t>(0, -dy);
    const std::int64_t first_z = std::max<std::int64_t>(0, -dz);
    for (std::int64_t z = first_z; z < first_z + size.z - std::abs(dz); ++z) {
      const std::int64_t first = z * size.y + first_y;
      const RowPairs rows{first, size.y - std::abs(dy), first + dz * size.y + dy};
      add_at_each_x(fixed, other, rows, std::span(correlations).subspan(line * shifts.x, shifts.x));
    }
  }
  return correlations;
}

}  // namespace
}  // namespace triptych::morphon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::morphon {
namespace {

HWY_EXPORT(correlate_all);

}  // namespace

std::vector<Correlation> correlate_at_shifts(const Image<Cell>& fixed, const Image<Cell>& other,
                                             const Extent& shifts) {
  return HWY_DYNAMIC_DISPATCH(correlate_all)(fixed, other, shifts);
}

}  // namespace triptych::morphon
#endif
