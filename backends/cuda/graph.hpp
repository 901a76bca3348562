// Kernels that are recorded once, and then launched as one. That spares the host most of its time.
#pragma once

#include <functional>

#include "backends/cuda/check.hpp"
#include "backends/support/owner.hpp"

namespace triptych::cuda {

// Where this thread launches kernels: the default stream, except while a Graph records.
cudaStream_t launch_stream();

class Graph {
 public:
  // `work` launches kernels, which do not run yet, and waits for nothing.
  explicit Graph(const std::function<void()>& work);

  void launch() const;

 private:
  Owner<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

}  // namespace triptych::cuda
