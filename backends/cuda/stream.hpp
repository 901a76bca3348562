// The stream that a thread's kernels and copies go to. This header needs no toolkit.
#pragma once

#include "backends/support/owner.hpp"

struct CUstream_st;

namespace triptych::cuda {

// The stream of this thread's innermost StreamGuard, or else null, the default stream.
CUstream_st* launch_stream();

// While it lives, this thread's engines work on the caller's `stream`, in order with the caller's
// own work there. The stream belongs to the engines' device.
class StreamGuard final : public Interface {
 public:
  explicit StreamGuard(CUstream_st* stream);
  ~StreamGuard() override;

 private:
  CUstream_st* previous_;
};

}  // namespace triptych::cuda
