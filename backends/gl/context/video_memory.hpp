// How much memory a GPU has under OpenGL, where its driver tells.
#pragma once

#include <cstdint>
#include <optional>

namespace triptych::gl {

struct VideoMemory {
  std::int64_t dedicated_bytes = 0;
  std::int64_t free_dedicated_bytes = 0;
  std::int64_t free_shared_bytes = 0;  // host memory that the GPU may map

  // An integrated GPU has little dedicated memory and is as fast in host memory, so both count. A
  // discrete card would be slow in host memory, so only its dedicated memory counts.
  [[nodiscard]] std::int64_t usable_bytes(std::int64_t free_host_bytes) const;
};

// Queries the current context.
std::optional<VideoMemory> query_video_memory();

}  // namespace triptych::gl
