#include "backends/gl/context/video_memory.hpp"

#include <algorithm>
#include <array>

#include "backends/extent.hpp"
#include "backends/gl/check.hpp"

namespace triptych::gl {
namespace {

// AMD's query gives four values: the free video memory, its largest block, and the same of the
// shared memory.
std::int64_t query_bytes(GLenum name, int place = 0) {
  std::array<GLint, 4> kibibytes{};
  glGetIntegerv(name, kibibytes.data());
  return std::int64_t{1024} * kibibytes.at(place);
}

}  // namespace

// OpenGL does not say whether a GPU is integrated, so guess from its dedicated memory.
std::int64_t VideoMemory::usable_bytes(std::int64_t free_host_bytes) const {
  constexpr std::int64_t kMaxIntegratedBytes = 2048 * kMebibyte;
  if (dedicated_bytes > kMaxIntegratedBytes) return free_dedicated_bytes;
  return free_dedicated_bytes + std::min(free_shared_bytes, free_host_bytes);
}

std::optional<VideoMemory> query_video_memory() {
  if (!GLEW_NVX_gpu_memory_info) return std::nullopt;
  return VideoMemory{
      .dedicated_bytes = query_bytes(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX),
      .free_dedicated_bytes = query_bytes(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX),
      .free_shared_bytes = GLEW_ATI_meminfo ? query_bytes(GL_TEXTURE_FREE_MEMORY_ATI, 2) : 0};
}

}  // namespace triptych::gl
