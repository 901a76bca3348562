#include "backends/cuda/values/caller.hpp"

#include "backends/cuda/check.hpp"

namespace triptych::cuda {
namespace {

class DeviceGuard final : public Interface {
 public:
  explicit DeviceGuard(int device) : device_(device) {
    check(cudaGetDevice(&previous_), "tell its device");
    if (previous_ != device_) check(cudaSetDevice(device_), "select the device");
  }
  ~DeviceGuard() override {
    if (previous_ != device_) cudaSetDevice(previous_);
  }

 private:
  int device_;
  int previous_ = 0;
};

}  // namespace

CallOrder::CallOrder(int device) : device_(device) {
  const DeviceGuard selected(device_);
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  last_call_.reset(event, cudaEventDestroy);
}

// Under a guard of null, a device would wait for all its streams, and break any graph that another
// thread is recording. So the default stream goes by its own handle.
void CallOrder::run(CUstream_st* stream, const std::function<void()>& work) {
  if (stream == nullptr) stream = cudaStreamLegacy;
  const DeviceGuard selected(device_);
  const StreamGuard guard(stream);
  check(cudaStreamWaitEvent(stream, last_call_.get()), "order its streams");
  try {
    work();
  } catch (...) {
    cudaStreamSynchronize(stream);  // The caller may now free the arrays.
    throw;
  }
  check(cudaEventRecord(last_call_.get(), stream), "record an event");
}

}  // namespace triptych::cuda
