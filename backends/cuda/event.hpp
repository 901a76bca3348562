// A point in a stream's work, to be timed or waited for.
#pragma once

#include "backends/cuda/check.hpp"
#include "backends/support/owner.hpp"

namespace triptych::cuda {

class Event {
 public:
  Event() { check(cudaEventCreate(event_.receive()), "create an event"); }

  // Null is the default stream.
  void record(cudaStream_t stream) {
    check(cudaEventRecord(event_.get(), stream), "record an event");
  }

  // Makes later work in `stream` wait for this event's last recording.
  void make_stream_wait(cudaStream_t stream) const {
    check(cudaStreamWaitEvent(stream, event_.get(), 0), "order its streams");
  }

  // Makes the host wait for this event's last recording, if there is one.
  void wait() const { check(cudaEventSynchronize(event_.get()), "wait for an event"); }

  // Waits for this event.
  [[nodiscard]] double ms_since(const Event& earlier) const {
    float ms = 0;
    wait();
    check(cudaEventElapsedTime(&ms, earlier.event_.get(), event_.get()), "read a time");
    return ms;
  }

 private:
  Owner<cudaEvent_t, cudaEventDestroy> event_;
};

}  // namespace triptych::cuda
