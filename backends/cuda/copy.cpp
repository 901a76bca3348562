#include "backends/cuda/copy.hpp"

#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "backends/cuda/event.hpp"
#include "backends/extent.hpp"

namespace triptych::cuda {
namespace {

constexpr std::size_t kChunkBytes = 8 * kMebibyte;
constexpr std::size_t kMinStagedBytes = kMebibyte;

void copy_on_all_cores(const std::byte* source, std::byte* target, std::size_t bytes) {
  constexpr std::size_t kShare = kMebibyte / 8;
#pragma omp parallel for
  for (std::size_t start = 0; start < bytes; start += kShare)
    std::memcpy(target + start, source + start, std::min(kShare, bytes - start));
}

struct Chunk {
  Chunk() { check(cudaMallocHost(memory.receive(), kChunkBytes), "allocate pinned memory"); }

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(memory.get()); }

  Owner<void*, cudaFreeHost> memory;
  Event copied;  // after the device's last use of it
};

// Pinned chunks that take turns, so that the host works on one while the bus serves the others.
class Staging {
 public:
  void upload(std::span<const std::byte> source, std::size_t piece, cudaStream_t stream,
              const CopyPiece& copy) {
    for (std::size_t offset = 0; offset < source.size(); offset += piece) {
      const std::size_t bytes = std::min(piece, source.size() - offset);
      Chunk& chunk = chunks_.at(uploads_++ % kChunks);
      chunk.copied.wait();
      copy_on_all_cores(&source[offset], chunk.data(), bytes);
      copy(offset, chunk.data(), bytes);
      chunk.copied.record(stream);
    }
  }

  void download(std::span<std::byte> target, std::size_t piece, cudaStream_t stream,
                const CopyPiece& copy) {
    std::size_t queued = 0;
    for (std::size_t offset = 0; offset < target.size(); offset += piece) {
      for (; queued < std::min(target.size(), offset + kChunks * piece); queued += piece) {
        Chunk& ahead = chunks_.at(queued / piece % kChunks);
        ahead.copied.make_stream_wait(stream);
        copy(queued, ahead.data(), std::min(piece, target.size() - queued));
        ahead.copied.record(stream);
      }
      const Chunk& chunk = chunks_.at(offset / piece % kChunks);
      chunk.copied.wait();
      copy_on_all_cores(chunk.data(), &target[offset], std::min(piece, target.size() - offset));
    }
  }

 private:
  static constexpr std::size_t kChunks = 3;

  std::array<Chunk, kChunks> chunks_;
  std::size_t uploads_ = 0;
};

// Lends a staging of the current device to `work`. Threads that copy at once each get their own.
void with_staging(const std::function<void(Staging&)>& work) {
  static std::mutex mutex;
  // Never destroyed, since CUDA may be gone by the time that the process exits.
  static auto* const idle = new std::multimap<int, Staging>;
  int device = 0;
  check(cudaGetDevice(&device), "tell its device");

  std::unique_lock lock(mutex);
  if (!idle->contains(device)) idle->emplace(device, Staging());
  auto lent = idle->extract(device);
  lock.unlock();
  work(lent.mapped());
  lock.lock();
  idle->insert(std::move(lent));
}

bool needs_staging(ArrayView<const std::byte> view) {
  if (view.memory() != Memory::host || view.size() < kMinStagedBytes) return false;
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, view.data()), "look up an address");
  return attributes.type == cudaMemoryTypeUnregistered;
}

}  // namespace

void upload_in_pieces(ArrayView<const std::byte> source, std::size_t unit, cudaStream_t stream,
                      const CopyPiece& copy) {
  if (unit <= kChunkBytes && needs_staging(source)) {
    with_staging(
        [&](Staging& staging) { staging.upload(source, kChunkBytes / unit * unit, stream, copy); });
  } else {
    copy(0, const_cast<std::byte*>(source.data()), source.size());
  }
}

void download_in_pieces(ArrayView<std::byte> target, std::size_t unit, cudaStream_t stream,
                        const CopyPiece& copy) {
  if (unit <= kChunkBytes && needs_staging(target)) {
    with_staging([&](Staging& staging) {
      staging.download(target, kChunkBytes / unit * unit, stream, copy);
    });
  } else {
    copy(0, target.data(), target.size());
  }
}

void queue_upload(ArrayView<const std::byte> source, void* target, cudaStream_t stream) {
  upload_in_pieces(source, 1, stream, [&](std::size_t offset, void* piece, std::size_t bytes) {
    check(cudaMemcpyAsync(static_cast<std::byte*>(target) + offset, piece, bytes,
                          copy_from(source.memory()), stream),
          "upload");
  });
}

// A copy in two dimensions takes no pitch beyond 2 GiB, so a lone strip does without one.
void queue_upload(const Strips& source, float* target, cudaStream_t stream) {
  if (source.count == 1 || source.pitch == source.length) {
    queue_upload(source.values.first(source.total()).bytes(), target, stream);
  } else if (needs_staging(source.view(0).bytes())) {
    for (std::int64_t strip = 0; strip < source.count; ++strip)
      queue_upload(source.view(strip).bytes(), target + strip * source.length, stream);
  } else {
    const std::size_t strip_bytes = source.length * kFloatBytes;
    check(cudaMemcpy2DAsync(target, strip_bytes, source.values.data(), source.pitch * kFloatBytes,
                            strip_bytes, source.count, copy_from(source.values.memory()), stream),
          "upload");
  }
}

void queue_download(const void* source, ArrayView<std::byte> target, cudaStream_t stream) {
  download_in_pieces(target, 1, stream, [&](std::size_t offset, void* piece, std::size_t bytes) {
    check(cudaMemcpyAsync(piece, static_cast<const std::byte*>(source) + offset, bytes,
                          copy_to(target.memory()), stream),
          "download");
  });
}

}  // namespace triptych::cuda
