// What any program that includes integrate.glsl needs from the host.
#pragma once

#include "algorithms/raycast/rays.hpp"
#include "backends/gl/program.hpp"

namespace triptych::raycast {

inline constexpr int kSamplesPerPass = gl::Device::kIterationsPerInvocation;

// How many rows of pixels, over all views, one command may cast. At least one.
std::int64_t rows_per_command(const gl::Device& device, const Options& options);

void set_scene(const gl::Program& program, const Scene<float>& scene);

}  // namespace triptych::raycast
