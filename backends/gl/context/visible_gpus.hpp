// CUDA_VISIBLE_DEVICES, by which a cluster gives a job its GPUs. EGL lists all of them regardless.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace triptych::gl {

// The UUIDs of the GPUs that the variable lists, in its order, or nothing if it is unset. NVIDIA's
// driver parses it, so that it means exactly what it does to CUDA.
std::optional<std::vector<std::string>> visible_nvidia_gpus(const char* library = "libcuda.so.1");

}  // namespace triptych::gl
