#include "backends/gl/staging.hpp"

#include <algorithm>

namespace triptych::gl {
namespace {

// One thread cannot keep up with the bus.
void copy_in_parallel(std::span<const float> from, std::span<float> to) {
  constexpr std::int64_t kChunk = kMebibyte / kFloatBytes;
  const std::int64_t count = std::ssize(from);
#pragma omp parallel for if (count > 4 * kChunk)
  for (std::int64_t first = 0; first < count; first += kChunk) {
    std::ranges::copy(from.subspan(first, std::min(kChunk, count - first)), to.begin() + first);
  }
}

}  // namespace

Staging::Staging() {
  constexpr GLbitfield kAccess =
      GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  constexpr std::int64_t kBytes = kFloats * kFloatBytes;
  glCreateBuffers(1, buffer_.receive());
  glNamedBufferStorage(buffer_.get(), kBytes, nullptr, kAccess | GL_CLIENT_STORAGE_BIT);
  void* memory = glMapNamedBufferRange(buffer_.get(), 0, kBytes, kAccess);
  check("map a buffer for transfers");
  mapped_ = {static_cast<float*>(memory), kFloats};
}

void Staging::upload(std::span<const float> host, const std::function<void()>& transfer) {
  copy_in_parallel(host, mapped_);
  run(GL_PIXEL_UNPACK_BUFFER, transfer);
}

void Staging::download(std::span<float> host, const std::function<void()>& transfer) {
  run(GL_PIXEL_PACK_BUFFER, transfer);
  copy_in_parallel(mapped_.first(host.size()), host);
}

void Staging::run(GLenum binding, const std::function<void()>& transfer) {
  glBindBuffer(binding, buffer_.get());
  transfer();
  glBindBuffer(binding, 0);
  glFinish();
  check("transfer a texture");
}

}  // namespace triptych::gl
