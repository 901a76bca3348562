#include "backends/cuda/libraries/fft.hpp"

#include <cufft.h>
#include <fmt/core.h>

#include "backends/cuda/libraries/library.hpp"
#include "backends/error.hpp"

namespace triptych::cuda {
namespace {

template <class Function>
Function* load_fft(const char* name) {
  static const Library library("cuFFT", CUFFT_VER_MAJOR);
  return library.load<Function>(name);
}

struct FftFunctions {
  decltype(&cufftCreate) create = load_fft<decltype(cufftCreate)>("cufftCreate");
  decltype(&cufftDestroy) destroy = load_fft<decltype(cufftDestroy)>("cufftDestroy");
  decltype(&cufftSetAutoAllocation) set_auto_allocation =
      load_fft<decltype(cufftSetAutoAllocation)>("cufftSetAutoAllocation");
  decltype(&cufftMakePlanMany64) make_plan =
      load_fft<decltype(cufftMakePlanMany64)>("cufftMakePlanMany64");
  decltype(&cufftSetWorkArea) set_work_area =
      load_fft<decltype(cufftSetWorkArea)>("cufftSetWorkArea");
  decltype(&cufftSetStream) set_stream = load_fft<decltype(cufftSetStream)>("cufftSetStream");
  decltype(&cufftExecC2C) execute = load_fft<decltype(cufftExecC2C)>("cufftExecC2C");
};

const FftFunctions& cufft() {
  static const FftFunctions functions;
  return functions;
}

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
  check_fft(cufft().create(&handle), "start");
}

Fft::Plan::~Plan() {
  cufft().destroy(handle);
}

// We allocate the work area, so that it counts against the memory limit.
Fft::Fft(Device& device, const FftBatch& batch) {
  long long length = batch.length;
  std::size_t work_bytes = 0;
  check_fft(cufft().set_auto_allocation(plan_.handle, 0), "plan a transform");
  check_fft(cufft().make_plan(plan_.handle, 1, &length, nullptr, 1, length, nullptr, 1, length,
                              CUFFT_C2C, batch.rows, &work_bytes),
            "plan a transform");
  if (work_bytes == 0) return;
  work_area_.emplace(device, work_bytes, "the FFT's work area");
  check_fft(cufft().set_work_area(plan_.handle, work_area_->data()), "take its work area");
}

void Fft::transform(const Buffer<float2>& values, FftDirection direction) const {
  const int sign = direction == FftDirection::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
  check_fft(cufft().set_stream(plan_.handle, launch_stream()), "take a stream");
  check_fft(cufft().execute(plan_.handle, values.data(), values.data(), sign), "transform");
}

}  // namespace triptych::cuda
