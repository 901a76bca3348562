#include "backends/cuda/libraries/fft.hpp"

#include <cufft.h>
#include <fmt/core.h>

#include "backends/error.hpp"

namespace triptych::cuda {
namespace {

// `action` completes "cuFFT could not ...".
void check_fft(cufftResult status, std::string_view action) {
  if (status == CUFFT_SUCCESS) return;
  check(cudaDeviceSynchronize(), action);  // The fault may be an earlier kernel's.
  const std::string message =
      fmt::format("cuFFT could not {}: error {}", action, static_cast<int>(status));
  throw status == CUFFT_ALLOC_FAILED ? unsupported(message) : failure(message);
}

}  // namespace

Fft::Plan::Plan() {
  check_fft(cufftCreate(&handle), "start");
}

Fft::Plan::~Plan() {
  cufftDestroy(handle);
}

// We allocate the work area, so that it counts against the memory limit.
Fft::Fft(Device& device, const FftBatch& batch) {
  long long length = batch.length;
  std::size_t work_bytes = 0;
  check_fft(cufftSetAutoAllocation(plan_.handle, 0), "plan a transform");
  check_fft(cufftMakePlanMany64(plan_.handle, 1, &length, nullptr, 1, length, nullptr, 1, length,
                                CUFFT_C2C, batch.rows, &work_bytes),
            "plan a transform");
  if (work_bytes == 0) return;
  work_area_.emplace(device, work_bytes, "the FFT's work area");
  check_fft(cufftSetWorkArea(plan_.handle, work_area_->data()), "take its work area");
}

void Fft::transform(const Buffer<float2>& values, FftDirection direction) const {
  const int sign = direction == FftDirection::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
  check_fft(cufftSetStream(plan_.handle, launch_stream()), "take a stream");
  check_fft(cufftExecC2C(plan_.handle, values.data(), values.data(), sign), "transform");
}

}  // namespace triptych::cuda
