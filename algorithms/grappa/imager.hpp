// The image of filled k-space on a GPU: an inverse FFT along each axis, and the coils combined.
#pragma once

#include "backends/extent.hpp"
#include "backends/support/fft.hpp"

namespace triptych::grappa {

// `Kernels` has a backend's types `Device`, `ComplexBuffer` and `Fft`, and its kernels `transpose`
// and `combine`. `transpose` takes the sides of its output, and `combine` those of its input.
template <class Kernels>
class Imager {
 public:
  Imager(typename Kernels::Device& device, const Extent& size, const Extent& block)
      : size_(size),
        kernels_(device, block),
        columns_(device, size.count(), "the coils' images"),
        rows_(device, size.count(), "the coils' images"),
        along_y_(device, {size.y, size.x * size.z}),
        along_x_(device, {size.x, size.y * size.z}) {}

  template <class Buffer>
  void run(const Buffer& kspace, const Buffer& image) const {
    kernels_.transpose(kspace, columns_, {size_.y, size_.x, size_.z});
    along_y_.transform(columns_, FftDirection::inverse);
    kernels_.transpose(columns_, rows_, size_);
    along_x_.transform(rows_, FftDirection::inverse);
    kernels_.combine(rows_, image, size_);
  }

 private:
  Extent size_;
  Kernels kernels_;
  typename Kernels::ComplexBuffer columns_;
  typename Kernels::ComplexBuffer rows_;
  typename Kernels::Fft along_y_;
  typename Kernels::Fft along_x_;
};

}  // namespace triptych::grappa
