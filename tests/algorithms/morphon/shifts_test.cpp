#include "algorithms/morphon/problem/shifts.hpp"

#include <random>

#include "tests/support/support.hpp"

namespace triptych::morphon {
namespace {

// One cell in a corner is far larger than the rest, as a file's mark for missing data is.
Image<Cell> random_cells(const Extent& size, double scale, std::mt19937& random) {
  std::uniform_real_distribution<double> share;
  std::vector<Cell> cells(size.count());
  for (Cell& cell : cells) cell = {scale * (share(random) - 0.5), share(random)};
  cells.front().value = 1e37;
  return {size, [&](std::int64_t i) { return cells[i]; }};
}

Correlation by_definition(const Image<Cell>& fixed, const Image<Cell>& other, const Vec3d& shift) {
  Correlation correlation;
  for (std::int64_t i = 0; i < fixed.size().count(); ++i) {
    const Vec3d there = place_of(i, fixed.size()) + shift;
    if (smallest(there) < 0 || smallest(last_place(fixed.size()) - there) < 0) continue;
    const Cell& cell = other.pixel(there);
    correlation.add(fixed[i].value, cell.value, fixed[i].weight * cell.weight);
  }
  return correlation;
}

TEST(CorrelationAtShifts, IsTheWeightedOneOfEachOverlapAtAnyScale) {
  std::mt19937 random(1);
  const std::vector<std::pair<Extent, Extent>> sizes_and_shifts{
      {{13, 9}, {17, 13}}, {{101, 4}, {135, 3}}, {{7, 6, 5}, {3, 5, 7}}};
  for (const auto& [size, shifts] : sizes_and_shifts) {
    const Image<Cell> fixed = random_cells(size, 1, random);
    const Image<Cell> other = random_cells(size, 1e-30, random);
    const std::vector<Correlation> found = correlate_at_shifts(fixed, other, shifts);
    ASSERT_EQ(std::ssize(found), shifts.count());
    for (std::int64_t i = 0; i < shifts.count(); ++i) {
      const Correlation right =
          by_definition(fixed, other, place_of(i, shifts) - 0.5 * last_place(shifts));
      EXPECT_NEAR(found[i].value(), right.value(), 1e-9) << to_string(size) << " at " << i;
      EXPECT_NEAR(found[i].weight(), right.weight(), 1e-9);
    }
  }
}

}  // namespace

}  // namespace triptych::morphon
