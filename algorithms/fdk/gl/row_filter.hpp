// Weighs and filters a batch of views under OpenGL.
#pragma once

#include "algorithms/fdk/fdk.hpp"
#include "backends/gl/fft.hpp"

namespace triptych::fdk {

class GlRowFilter {
 public:
  GlRowFilter(gl::Device& device, const Plan& plan, const Tables& tables, const Extent& block);

  void set_cosines(std::span<const float> cosines) { cosines_.upload(cosines); }
  // Does not wait for the device.
  void upload(const Strips& views, std::span<const float> weights);
  // The views that were last uploaded.
  void filter(const gl::Texture& images) const;

 private:
  void run(const gl::ComputeProgram& step, std::int64_t columns, std::int64_t first_pair) const;

  Plan plan_;
  gl::Staging* staging_;
  gl::ComputeProgram pack_;
  gl::ComputeProgram apply_;
  gl::ComputeProgram unpack_;
  gl::Buffer<float> pixels_;
  gl::Buffer<float> weights_;
  gl::Buffer<float> cosines_;
  gl::Buffer<float> response_;
  gl::Buffer<Complex> points_;
  gl::Fft fft_;
  std::int64_t views_ = 0;
};

}  // namespace triptych::fdk
