// GRAPPA in float64, word for word as it is defined, and with none of the kernels' code.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "algorithms/grappa/kspace.hpp"
#include "algorithms/grappa/patterns.hpp"

namespace triptych::grappa {

struct Estimate {
  std::complex<double> value;
  double scale;  // the length of its weights, times that of its sources
};

// The weights of one stencil.
class Reference {
 public:
  // `calibration` holds the block.
  Reference(Stencil stencil, const Options& options, const Kspace& calibration, const Block& block);

  // Fills one sample of the gap whose first missing line is `gap`.
  [[nodiscard]] Estimate estimate(const Kspace& kspace, std::int64_t gap, std::int64_t coil,
                                  std::int64_t line, std::int64_t point) const;

 private:
  [[nodiscard]] std::vector<std::complex<double>> sources_at(const Kspace& kspace, std::int64_t gap,
                                                             std::int64_t point) const;

  Stencil stencil_;
  std::vector<std::complex<double>> weights_;  // [line of the gap][coil][source]
};

// One row of the root sum of squares of the centred, orthonormal inverse DFTs.
std::vector<double> reference_image_row(std::span<const float> kspace, const Extent& size,
                                        std::int64_t row);

}  // namespace triptych::grappa
