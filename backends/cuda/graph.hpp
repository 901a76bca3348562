// Kernels that are recorded once, and then launched as one. That spares the host most of its time.
#pragma once

#include <functional>

#include "backends/cuda/check.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/support/owner.hpp"

namespace triptych::cuda {

class Graph {
 public:
  // `work` launches kernels, which do not run yet, and waits for nothing.
  explicit Graph(const std::function<void()>& work);

  void launch() const;

 private:
  Owner<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

}  // namespace triptych::cuda
