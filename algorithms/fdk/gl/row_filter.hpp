// Weighs and filters a batch of views under OpenGL.
#pragma once

#include <memory>

#include "algorithms/fdk/fdk.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/texture.hpp"

namespace triptych::fdk {

class GlRowFilter {
 public:
  // Runs the shaders on `views` views, once their buffers and the images are bound.
  class Method {
   public:
    virtual ~Method() = default;
    virtual void filter(std::int64_t views) const = 0;
  };

  GlRowFilter(gl::Device& device, const Plan& plan, const Tables& tables);

  void set_pixel_weights(std::span<const float> pixel_weights) {
    pixel_weights_.upload(pixel_weights);
  }
  // Does not wait for the device. The opposite views go in second, after `first_view` others.
  void upload(const Strips& views, std::span<const float> weights, std::int64_t first_view = 0);
  // Filters the views that were last uploaded.
  void filter(const gl::Texture& images) const;

 private:
  gl::Staging* staging_;
  std::unique_ptr<Method> method_;
  gl::Buffer<float> pixels_;
  gl::Buffer<float> weights_;
  gl::Buffer<float> pixel_weights_;
  gl::Buffer<float> falloff_;
  gl::Buffer<float> response_;
  std::int64_t views_ = 0;
};

}  // namespace triptych::fdk
