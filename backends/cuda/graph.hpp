// A CUDA graph: kernels that are captured once and launched together, which saves most of the
// host's launch overhead.
#pragma once

#include <functional>
#include <vector>

#include "backends/cuda/check.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/support/owner.hpp"

namespace triptych::cuda {

// Work within a graph, and the earlier tasks whose results it reads.
struct GraphTask {
  std::function<void()> work;
  std::vector<std::size_t> after;
};

class Graph {
 public:
  // Captures the kernels that `work` launches, without running them. `work` must not synchronize.
  explicit Graph(const std::function<void()>& work);
  // Tasks that do not depend on each other may run side by side.
  explicit Graph(const std::vector<GraphTask>& tasks);

  void launch() const;

 private:
  Owner<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

}  // namespace triptych::cuda
