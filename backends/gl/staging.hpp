// Page-locked staging buffers for uploads and downloads. With pageable memory, a driver rearranges
// the texels on one CPU thread, which takes many times longer.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "backends/extent.hpp"
#include "backends/gl/objects.hpp"
#include "backends/support/strips.hpp"

namespace triptych::gl {

class Staging {
 public:
  static constexpr std::int64_t kFloats = 64 * kMebibyte / kFloatBytes;

  // Both take up to kFloats values, and wait. `transfer` is the OpenGL call that moves them, from
  // or to offset 0 of the pixel buffer that is bound.
  void upload(std::span<const float> host, const std::function<void()>& transfer);
  void download(std::span<float> host, const std::function<void()>& transfer);

  // Packs the strips into `buffer` without waiting for the device. The host's copy, which is most
  // of the work, thus overlaps with the device's computing.
  void queue_upload(const Strips& host, GLuint buffer, std::int64_t first_value = 0);
  // Downloads from the start of `buffer`, and waits.
  void download(GLuint buffer, std::span<float> host);

 private:
  struct StagingBuffer {
    StagingBuffer();
    // Waits until the device has taken what was last queued here.
    std::span<float> claim();

    BufferName buffer;
    std::span<float> mapped;
    Fence emptied;
  };

  void run(GLenum binding, const std::function<void()>& transfer);

  std::array<StagingBuffer, 2> buffers_;
  std::size_t turn_ = 0;
};

}  // namespace triptych::gl
