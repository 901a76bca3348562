#include "backends/cuda/stream.hpp"

#include <utility>

namespace triptych::cuda {
namespace {

thread_local CUstream_st* guarded_stream = nullptr;

}  // namespace

CUstream_st* launch_stream() {
  return guarded_stream;
}

StreamGuard::StreamGuard(CUstream_st* stream) : previous_(std::exchange(guarded_stream, stream)) {}

StreamGuard::~StreamGuard() {
  guarded_stream = previous_;
}

}  // namespace triptych::cuda
