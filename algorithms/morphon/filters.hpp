// The quadrature filters and the Gaussians, in float64.
#pragma once

#include <complex>
#include <vector>

#include "algorithms/morphon/method.hpp"
#include "backends/support/vec3.hpp"

namespace triptych::morphon {

struct Quadrature {
  Vec3d direction;
  std::vector<Vec3d> offsets;              // [z][y][x], from −reach to reach
  std::vector<std::complex<double>> taps;  // one for each offset
};

// Four filters in 2D and six in 3D. Each responds with 1 to a wave of π/2 radians per pixel in its
// direction, and with 0 to a constant or a ramp.
const std::vector<Quadrature>& quadrature_filters(Method method, int dimensions);

// Weights for offsets from −ceil(3σ) to ceil(3σ), with a sum of 1.
std::vector<double> gaussian(double sigma);

}  // namespace triptych::morphon
