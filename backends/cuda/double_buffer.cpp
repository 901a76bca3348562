#include "backends/cuda/double_buffer.hpp"

namespace triptych::cuda {

Conveyor::Conveyor(Device& device, std::int64_t count, const std::string& what)
    : stream_(device.upload_stream()),
      buffers_{Buffer<float>(device, count, what), Buffer<float>(device, count, what)} {
  for (Event& event : read_) event.record(nullptr);  // The default stream is still poisoning them.
}

void Conveyor::advance(const std::function<void()>& fill) {
  read_.at(turn_).record(nullptr);
  turn_ = 1 - turn_;
  appended_ = 0;

  read_.at(turn_).hold_back(stream_);
  fill();
  filled_.record(stream_);
  filled_.hold_back(nullptr);
}

const float* Conveyor::append(const Strips& host) {
  float* const target = buffers_.at(turn_).data() + appended_;
  const std::size_t strip_bytes = host.length * kFloatBytes;
  check(cudaMemcpy2DAsync(target, strip_bytes, host.first, host.pitch * kFloatBytes, strip_bytes,
                          host.count, cudaMemcpyHostToDevice, stream_),
        "upload");
  appended_ += host.total();
  return target;
}

}  // namespace triptych::cuda
