// The complex matrix product that calibrates and applies, in the widest vectors that there are.
#pragma once

#include <span>

namespace triptych::grappa {

// How many rows of a product come at once, and a multiple of every vector's length.
inline constexpr int kRowsAtOnce = 4;
inline constexpr int kStrip = 16;

// A complex matrix with its two parts apart.
template <class Real>
struct Planes {
  Real* re;
  Real* im;
  int pitch;

  [[nodiscard]] Planes from(int row, int column) const {
    return {re + row * pitch + column, im + row * pitch + column, pitch};
  }
};

// sums[row][x] += Σ factors[k][row] · terms[starts[k] + x], for kRowsAtOnce rows and a `width` of
// whole strips.
template <class Real>
struct Product {
  Planes<Real> factors;
  Planes<Real> terms;
  std::span<const int> starts;
  Planes<Real> sums;
  int width;
};

void add_product(const Product<float>& product);
void add_product(const Product<double>& product);

}  // namespace triptych::grappa
