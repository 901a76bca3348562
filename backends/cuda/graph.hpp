// A CUDA graph: kernels that are captured once and launched together, which saves most of the
// host's launch overhead.
#pragma once

#include <functional>

#include "backends/cuda/check.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/support/owner.hpp"

namespace triptych::cuda {

class Graph {
 public:
  // Captures the kernels that `work` launches, without running them. `work` must not synchronize.
  explicit Graph(const std::function<void()>& work);

  void launch() const;

 private:
  Owner<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

}  // namespace triptych::cuda
