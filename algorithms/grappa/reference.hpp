// GRAPPA in float64, word for word as it is defined, and with none of the kernels' code.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "algorithms/grappa/options.hpp"

namespace triptych::grappa {

// One slice of [coil][ky][kx][re, im], by lines and points.
struct Kspace {
  std::span<const float> parts;
  Extent size;
  Axis axis;

  [[nodiscard]] std::int64_t lines() const { return axis == Axis::y ? size.y : size.x; }
  [[nodiscard]] std::int64_t points() const { return axis == Axis::y ? size.x : size.y; }
  [[nodiscard]] std::int64_t index(std::int64_t coil, std::int64_t line, std::int64_t point) const {
    return coil * size.x * size.y +
           (axis == Axis::y ? line * size.x + point : point * size.x + line);
  }
  // 0 past the edge.
  std::complex<double> operator()(std::int64_t coil, std::int64_t line, std::int64_t point) const;
};

struct Estimate {
  std::complex<double> value;
  double scale;  // the length of its weights, times that of its sources
};

class Reference {
 public:
  // `calibration` holds the sampling's block.
  Reference(const Options& options, const Sampling& sampling, const Kspace& calibration);

  // Of a sample that is not on the lattice.
  [[nodiscard]] Estimate estimate(const Kspace& kspace, std::int64_t coil, std::int64_t line,
                                  std::int64_t point) const;

 private:
  [[nodiscard]] std::vector<std::complex<double>> sources_at(const Kspace& kspace,
                                                             std::int64_t line,
                                                             std::int64_t point) const;

  Extent kernel_;
  int acceleration_;
  int offset_;
  std::vector<std::complex<double>> weights_;  // [line of the gap][coil][source]
};

// One row of the root sum of squares of the centred, orthonormal inverse DFTs.
std::vector<double> reference_image_row(std::span<const float> kspace, const Extent& size,
                                        std::int64_t row);

}  // namespace triptych::grappa
