// The one place that knows all three backends.
#include <fmt/core.h>

#include "backends/cpu/device.hpp"
#include "backends/cuda/device.hpp"
#include "backends/device.hpp"
#include "backends/error.hpp"
#include "backends/gl/device.hpp"

namespace triptych {

int count_devices(Backend backend) {
  if (backend == Backend::cpu) return 1;
  if (backend == Backend::gl) return gl::count_devices();
  if constexpr (kBuiltWithCuda) return cuda::count_devices();
  throw unsupported("this build has no CUDA; install CUDA 12 or later and use ./run to rebuild");
}

int count_gpus() {
  try {
    return count_devices(Backend::cuda);
  } catch (const Error&) {
    return gl::count_egl_gpus();
  }
}

std::unique_ptr<Device> open_device(Backend backend, int index) {
  const int count = count_devices(backend);
  if (index < 0 || index >= count) {
    throw unsupported(
        fmt::format("there is no `device={}`: it has {}, counted from 0 (see `triptych devices`)",
                    index, count));
  }
  if (backend == Backend::gl) return gl::open_device(index);
  if constexpr (kBuiltWithCuda) {
    if (backend == Backend::cuda) return cuda::open_device(index);
  }
  return std::make_unique<cpu::Device>();
}

}  // namespace triptych
