#include "backends/cuda/graph.hpp"

namespace triptych::cuda {
namespace {

using Recorded = Owner<cudaGraph_t, cudaGraphDestroy>;

thread_local cudaStream_t recording_stream = nullptr;

class Recording final : public Interface {
 public:
  Recording() {
    check(cudaStreamCreateWithFlags(stream_.receive(), cudaStreamNonBlocking), "create a stream");
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed), "record a graph");
    recording_stream = stream_.get();
  }

  ~Recording() override {
    Recorded unfinished;
    if (recording_stream != nullptr) stop(unfinished);
  }

  cudaError_t stop(Recorded& recorded) {
    recording_stream = nullptr;
    return cudaStreamEndCapture(stream_.get(), recorded.receive());
  }

 private:
  Owner<cudaStream_t, cudaStreamDestroy> stream_;
};

}  // namespace

cudaStream_t launch_stream() {
  return recording_stream;
}

Graph::Graph(const std::function<void()>& work) {
  Recording recording;
  work();
  Recorded recorded;
  check(recording.stop(recorded), "record a graph");
  check(cudaGraphInstantiateWithFlags(graph_.receive(), recorded.get(), 0), "build a graph");
  // The first launch would otherwise do this.
  check(cudaGraphUpload(graph_.get(), nullptr), "upload a graph");
}

void Graph::launch() const {
  check(cudaGraphLaunch(graph_.get(), launch_stream()), "launch a graph");
}

}  // namespace triptych::cuda
