// Two-dimensional FFTs of coils, on the host.
#pragma once

#include <span>

#include "backends/cpu/fft.hpp"
#include "backends/extent.hpp"
#include "backends/support/phasor.hpp"

namespace triptych::grappa {

class CoilTransform {
 public:
  // kx, ky and coils.
  explicit CoilTransform(const Extent& size);

  // Neither centred nor normalised. Both are [coil][y][x], and may be the same.
  void run(const Phasor* source, Phasor* target, FftDirection direction, int threads) const;
  // The root sum of squares of the centred inverse FFTs. `room` holds as much as `kspace`.
  void make_image(const Phasor* kspace, Phasor* scratch, std::span<float> image, int threads) const;

 private:
  Extent size_;
  cpu::Fft along_x_;
  cpu::Fft along_y_;
};

}  // namespace triptych::grappa
