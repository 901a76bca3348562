#include "backends/cuda/graph.hpp"

#include <optional>

namespace triptych::cuda {
namespace {

using Recorded = Owner<cudaGraph_t, cudaGraphDestroy>;

class Recording final : public Interface {
 public:
  Recording() {
    check(cudaStreamCreateWithFlags(stream_.receive(), cudaStreamNonBlocking), "create a stream");
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed), "record a graph");
    guard_.emplace(stream_.get());
  }

  ~Recording() override {
    Recorded unfinished;
    if (guard_) stop(unfinished);
  }

  cudaError_t stop(Recorded& recorded) {
    guard_.reset();
    return cudaStreamEndCapture(stream_.get(), recorded.receive());
  }

 private:
  Owner<cudaStream_t, cudaStreamDestroy> stream_;
  std::optional<StreamGuard> guard_;  // while it records
};

}  // namespace

Graph::Graph(const std::function<void()>& work) {
  Recording recording;
  work();
  Recorded recorded;
  check(recording.stop(recorded), "record a graph");
  check(cudaGraphInstantiateWithFlags(graph_.receive(), recorded.get(), 0), "build a graph");
  // The first launch would otherwise do this.
  check(cudaGraphUpload(graph_.get(), launch_stream()), "upload a graph");
}

void Graph::launch() const {
  check(cudaGraphLaunch(graph_.get(), launch_stream()), "launch a graph");
}

}  // namespace triptych::cuda
