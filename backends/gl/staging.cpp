#include "backends/gl/staging.hpp"

#include <algorithm>

namespace triptych::gl {
namespace {

// Fills `to` from the strips, starting at element `skipped`. One thread cannot saturate the bus.
void copy_in_parallel(const Strips& from, std::int64_t skipped, std::span<float> to) {
  constexpr std::int64_t kChunk = kMebibyte / kFloatBytes;
  const std::int64_t count = std::ssize(to);
  from.require_host();
#pragma omp parallel for if (count > 4 * kChunk)
  for (std::int64_t first = 0; first < count; first += kChunk) {
    const std::int64_t end = std::min(first + kChunk, count);
    for (std::int64_t at = first; at < end;) {
      const auto rest = from[(skipped + at) / from.length].subspan((skipped + at) % from.length);
      const std::int64_t length = std::min(std::ssize(rest), end - at);
      std::ranges::copy(rest.first(length), to.begin() + at);
      at += length;
    }
  }
}

}  // namespace

Staging::StagingBuffer::StagingBuffer() {
  constexpr GLbitfield kAccess =
      GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  constexpr std::int64_t kBytes = kFloats * kFloatBytes;
  glCreateBuffers(1, buffer.receive());
  glNamedBufferStorage(buffer.get(), kBytes, nullptr, kAccess | GL_CLIENT_STORAGE_BIT);
  void* memory = glMapNamedBufferRange(buffer.get(), 0, kBytes, kAccess);
  check("map a buffer for transfers");
  mapped = {static_cast<float*>(memory), kFloats};
}

std::span<float> Staging::StagingBuffer::claim() {
  constexpr GLuint64 kSecond = 1'000'000'000;
  const Fence fence = std::move(emptied);
  if (fence.get() == nullptr) return mapped;
  while (glClientWaitSync(fence.get(), GL_SYNC_FLUSH_COMMANDS_BIT, kSecond) == GL_TIMEOUT_EXPIRED) {
  }
  check("wait for a transfer");
  return mapped;
}

void Staging::upload(std::span<const float> host, const std::function<void()>& transfer) {
  copy_in_parallel(Strips::of(host), 0, buffers_.front().claim().first(host.size()));
  run(GL_PIXEL_UNPACK_BUFFER, transfer);
}

void Staging::download(std::span<float> host, const std::function<void()>& transfer) {
  run(GL_PIXEL_PACK_BUFFER, transfer);
  copy_in_parallel(Strips::of(buffers_.front().mapped), 0, host);
}

void Staging::queue_upload(const Strips& host, GLuint buffer, std::int64_t first_value) {
  for (std::int64_t done = 0; done < host.total(); done += kFloats) {
    const std::int64_t count = std::min(kFloats, host.total() - done);
    turn_ = (turn_ + 1) % buffers_.size();
    StagingBuffer& staging = buffers_.at(turn_);
    copy_in_parallel(host, done, staging.claim().first(count));
    glCopyNamedBufferSubData(staging.buffer.get(), buffer, 0, (first_value + done) * kFloatBytes,
                             count * kFloatBytes);
    staging.emptied = Fence(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();
    check("upload a buffer");
  }
}

void Staging::download(GLuint buffer, std::span<float> host) {
  for (std::int64_t done = 0; done < std::ssize(host); done += kFloats) {
    const std::int64_t count = std::min(kFloats, std::ssize(host) - done);
    download(host.subspan(done, count), [&] {
      glCopyNamedBufferSubData(buffer, buffers_.front().buffer.get(), done * kFloatBytes, 0,
                               count * kFloatBytes);
    });
  }
}

void Staging::run(GLenum binding, const std::function<void()>& transfer) {
  glBindBuffer(binding, buffers_.front().buffer.get());
  transfer();
  glBindBuffer(binding, 0);
  glFinish();
  check("transfer data");
}

}  // namespace triptych::gl
