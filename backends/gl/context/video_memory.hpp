// How much memory a GPU has under OpenGL, where its driver tells.
#pragma once

#include <cstdint>
#include <optional>

namespace triptych::gl {

struct VideoMemory {
  std::int64_t dedicated_bytes = 0;
  std::int64_t free_dedicated_bytes = 0;
  std::int64_t free_shared_bytes = 0;  // of the host's memory that the GPU may map

  // An integrated GPU has only the BIOS's small share to itself, and works as well in the host's
  // memory. A card with memory of its own would be slow there, and so keeps to that.
  [[nodiscard]] std::int64_t usable_bytes(std::int64_t free_host_bytes) const;
};

// Of the current context.
std::optional<VideoMemory> query_video_memory();

}  // namespace triptych::gl
