// Work on behalf of a caller who has a device and streams of their own, as PyTorch has. This header
// needs no toolkit.
#pragma once

#include <functional>
#include <memory>

#include "backends/cuda/stream.hpp"

struct CUevent_st;

namespace triptych::cuda {

// Keeps the calls on one engine in order, whichever threads and streams they come from.
class CallOrder final : public Interface {
 public:
  explicit CallOrder(int device);

  // Calls `work` with the device selected and under a StreamGuard. What it queues follows the work
  // of the last call. Null is the default stream.
  void run(CUstream_st* stream, const std::function<void()>& work);

 private:
  int device_;
  std::shared_ptr<CUevent_st> last_call_;
};

}  // namespace triptych::cuda
