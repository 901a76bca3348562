#include "backends/cuda/double_buffer.hpp"

namespace triptych::cuda {

DoubleBuffer::DoubleBuffer(Device& device, std::int64_t count, const std::string& what)
    : stream_(device.upload_stream()),
      buffers_{Buffer<float>(device, count, what), Buffer<float>(device, count, what)} {
  for (Event& event : read_) event.record(launch_stream());  // The NaN fills are still queued.
}

void DoubleBuffer::advance(const std::function<void()>& fill) {
  read_.at(turn_).record(launch_stream());
  turn_ = 1 - turn_;
  appended_ = 0;

  read_.at(turn_).make_stream_wait(stream_);
  fill();
  filled_.record(stream_);
  filled_.make_stream_wait(launch_stream());
}

const float* DoubleBuffer::append(const Strips& source) {
  // The caller's stream may still be writing the source. advance() has just recorded an event
  // there.
  if (source.values.memory() == Memory::cuda) read_.at(1 - turn_).make_stream_wait(stream_);
  float* const target = buffers_.at(turn_).data() + appended_;
  queue_upload(source, target, stream_);
  appended_ += source.total();
  return target;
}

}  // namespace triptych::cuda
