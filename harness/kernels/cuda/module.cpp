#include "harness/kernels/cuda/module.hpp"

#include <fmt/core.h>

#include "backends/cuda/check.hpp"
#include "backends/cuda/libraries/library.hpp"
#include "backends/cuda/stream.hpp"
#include "harness/kernels/cuda/compiler.hpp"

namespace triptych {
namespace {

const cuda::Library& driver() {
  static const cuda::Library library("CUDA", 1);
  return library;
}

// Through two macros, since cuda.h turns many a name into that of its latest version.
#define TRIPTYCH_DRIVER_AS_SPELT(function) driver().load<decltype(function)>(#function)
#define TRIPTYCH_DRIVER(function) TRIPTYCH_DRIVER_AS_SPELT(function)

// The driver numbers its errors as the runtime does.
void check_driver(CUresult result, std::string_view action) {
  cuda::check(static_cast<cudaError_t>(result), action);
}

void destroy_linker(CUlinkState linker) {
  TRIPTYCH_DRIVER(cuLinkDestroy)(linker);
}

std::string link_with_device_runtime(std::string cubin) {
  Owner<CUlinkState, destroy_linker> linker;
  const Path runtime = toolkit_libraries() / "libcudadevrt.a";
  const std::string action = "link a kernel with " + runtime.string();
  check_driver(TRIPTYCH_DRIVER(cuLinkCreate)(0, nullptr, nullptr, linker.receive()), action);
  check_driver(TRIPTYCH_DRIVER(cuLinkAddFile)(linker.get(), CU_JIT_INPUT_LIBRARY, runtime.c_str(),
                                              0, nullptr, nullptr),
               action);
  check_driver(TRIPTYCH_DRIVER(cuLinkAddData)(linker.get(), CU_JIT_INPUT_CUBIN, cubin.data(),
                                              cubin.size(), "kernel", 0, nullptr, nullptr),
               action);
  void* linked = nullptr;  // NOLINT(misc-const-correctness): the driver takes a void**.
  std::size_t size = 0;
  check_driver(TRIPTYCH_DRIVER(cuLinkComplete)(linker.get(), &linked, &size), action);
  return {static_cast<const char*>(linked), size};
}

int attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  check_driver(TRIPTYCH_DRIVER(cuFuncGetAttribute)(&value, attribute, function),
               "describe a kernel");
  return value;
}

void require_threads(CUfunction function, const Extent& block) {
  const int limit = attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (block.count() <= limit) return;
  throw unsupported(
      fmt::format("a `block` of {} threads exceeds this kernel's limit of {}, at {} registers each",
                  block.count(), limit, attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS)));
}

void allow_shared_memory(CUfunction function, std::int64_t dynamic_bytes, int device) {
  int limit = 0;
  cuda::check(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
              "tell its shared memory");
  const std::int64_t bytes =
      dynamic_bytes + attribute_of(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  if (bytes > limit) {
    throw unsupported(
        fmt::format("{} bytes of shared memory exceed this GPU's limit of {}", bytes, limit));
  }
  check_driver(
      TRIPTYCH_DRIVER(cuFuncSetAttribute)(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                          static_cast<int>(dynamic_bytes)),
      "allow a kernel its shared memory");
}

Footprint footprint_of(CUfunction function, int threads, std::int64_t shared_bytes,
                       const cuda::Device& device) {
  int resident_blocks = 0;
  check_driver(TRIPTYCH_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(
                   &resident_blocks, function, threads, shared_bytes),
               "work out a kernel's occupancy");
  const double capacity = device.limits().threads_per_multiprocessor;
  return {.registers = attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS),
          .occupancy = resident_blocks * threads / capacity,
          .spill_bytes = attribute_of(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)};
}

}  // namespace

void unload_module(CUmodule module) {
  TRIPTYCH_DRIVER(cuModuleUnload)(module);
}

CudaModule::CudaModule(cuda::Device& device, const Build& build) : block_(build.block) {
  std::string cubin = read_file(compile_for_cuda(build, device.info().architecture));
  if (launches_from_device(build)) cubin = link_with_device_runtime(cubin);
  check_driver(TRIPTYCH_DRIVER(cuModuleLoadData)(module_.receive(), cubin.data()),
               "load " + build.source->path().string());
  for (const Build::Launch& launch : build.launches)
    launches_.push_back(prepare(device, launch, build.source->path()));
}

CudaModule::Launch CudaModule::prepare(cuda::Device& device, const Build::Launch& launch,
                                       const Path& source) const {
  CUfunction function = nullptr;
  const CUresult found =
      TRIPTYCH_DRIVER(cuModuleGetFunction)(&function, module_.get(), launch.entry.c_str());
  if (found == CUDA_ERROR_NOT_FOUND) {
    throw failure(fmt::format(R"({} has no entry point: extern "C" __global__ void {}(...))",
                              source.string(), launch.entry));
  }
  check_driver(found, "load a kernel");
  require_threads(function, block_);
  allow_shared_memory(function, launch.shared_bytes, device.info().index);
  const Extent& threads = launch.threads;
  const Extent grid{ceil_div(threads.x, block_.x), ceil_div(threads.y, block_.y),
                    ceil_div(threads.z, block_.z)};
  require_within(grid, device.limits().grid, "a grid");
  device.note_kernel("compute", footprint_of(function, static_cast<int>(block_.count()),
                                             launch.shared_bytes, device));
  return {function, grid, launch.shared_bytes};
}

void CudaModule::launch(void** arguments) const {
  static const auto launch_kernel = TRIPTYCH_DRIVER(cuLaunchKernel);
  for (const Launch& each : launches_) {
    check_driver(
        launch_kernel(each.function, each.grid.x, each.grid.y, each.grid.z, block_.x, block_.y,
                      block_.z, each.shared_bytes, cuda::launch_stream(), arguments, nullptr),
        "launch a kernel");
  }
}

}  // namespace triptych
