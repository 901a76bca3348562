#include "backends/cuda/graph.hpp"

#include <optional>

#include "backends/cuda/event.hpp"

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

// Within a recording, gives each task a stream that branches off the recorded one and rejoins it.
void record_in_branches(const std::vector<GraphTask>& tasks) {
  Event start;
  start.record(launch_stream());
  std::vector<Owner<cudaStream_t, cudaStreamDestroy>> streams(tasks.size());
  std::vector<Event> ends(tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    check(cudaStreamCreateWithFlags(streams[i].receive(), cudaStreamNonBlocking),
          "create a stream");
    start.make_stream_wait(streams[i].get());
    for (const std::size_t earlier : tasks[i].after)
      ends[earlier].make_stream_wait(streams[i].get());
    const StreamGuard branch(streams[i].get());
    tasks[i].work();
    ends[i].record(streams[i].get());
  }
  for (const Event& end : ends) end.make_stream_wait(launch_stream());
}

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

Graph::Graph(const std::vector<GraphTask>& tasks) : Graph([&] { record_in_branches(tasks); }) {}

void Graph::launch() const {
  check(cudaGraphLaunch(graph_.get(), launch_stream()), "launch a graph");
}

}  // namespace triptych::cuda
