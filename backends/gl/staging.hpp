// A pixel buffer in page-locked host memory, through which textures come and go. Handed ordinary
// memory, a driver rearranges the texels on one CPU thread, which takes many times longer.
#pragma once

#include <functional>
#include <span>

#include "backends/extent.hpp"
#include "backends/gl/objects.hpp"

namespace triptych::gl {

class Staging {
 public:
  static constexpr std::int64_t kFloats = 64 * kMebibyte / kFloatBytes;

  Staging();

  // Both take up to kFloats values, and wait. `transfer` is the OpenGL call that moves them, from
  // or to offset 0 of the pixel buffer that is bound.
  void upload(std::span<const float> host, const std::function<void()>& transfer);
  void download(std::span<float> host, const std::function<void()>& transfer);

 private:
  void run(GLenum binding, const std::function<void()>& transfer);

  BufferName buffer_;
  std::span<float> mapped_;
};

}  // namespace triptych::gl
