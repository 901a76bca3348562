// What all copies between a view and the device's memory have in common.
#pragma once

#include <functional>

#include "backends/array_view.hpp"
#include "backends/cuda/check.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/support/strips.hpp"

namespace triptych::cuda {

inline cudaMemcpyKind copy_from(Memory source) {
  return source == Memory::host ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToDevice;
}

inline cudaMemcpyKind copy_to(Memory target) {
  return target == Memory::host ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

// These queue a copy between a view and linear memory on the device, where strips are packed.
void queue_upload(ArrayView<const std::byte> source, void* target, cudaStream_t stream);
void queue_upload(const Strips& source, float* target, cudaStream_t stream);
void queue_download(const void* source, ArrayView<std::byte> target, cudaStream_t stream);

// Queues the copy of one piece of a view, which starts `offset` bytes into it.
using CopyPiece = std::function<void(std::size_t offset, void* piece, std::size_t bytes)>;

// A large array in pageable memory passes through pinned chunks, which all cores fill or empty,
// since the driver's own way has a sixth of the bus's rate. A piece is a whole number of `unit`
// bytes. Any other array is one piece, and so is one whose unit is larger than a chunk.
void upload_in_pieces(ArrayView<const std::byte> source, std::size_t unit, cudaStream_t stream,
                      const CopyPiece& copy);
void download_in_pieces(ArrayView<std::byte> target, std::size_t unit, cudaStream_t stream,
                        const CopyPiece& copy);

// The caller may use host memory as soon as this returns. For a view on the device, the order of
// the stream is enough, and nothing waits.
inline void wait_for_copy(Memory view) {
  if (view == Memory::host) check(cudaStreamSynchronize(launch_stream()), "finish a copy");
}

}  // namespace triptych::cuda
