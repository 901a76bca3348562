// The probes of a GPU's ceilings under CUDA. backends/gl has the same as shaders.
#include <algorithm>
#include <vector>

#include "backends/cuda/buffer.hpp"
#include "backends/cuda/texture.hpp"
#include "backends/support/probe.hpp"

namespace triptych::cuda {
namespace {

constexpr int kBlock = 256;
constexpr int kChains = 8;          // independent dependency chains
constexpr int kStepsPerRound = 32;  // in each chain
constexpr int kTextureSide = 16;    // so small that fetches never leave the nearest cache

struct MultiplyAdd {
  __device__ float operator()(float value, float /*place*/) const {
    return fmaf(value, 0.999F, 0.001F);
  }
};

struct Bilinear {
  cudaTextureObject_t texture;

  __device__ float operator()(float sum, float place) const {
    return sum + tex2D<float>(texture, place + threadIdx.x % 2, 3.3F + threadIdx.x / 2 % 2);
  }
};

struct Trilinear {
  cudaTextureObject_t texture;

  __device__ float operator()(float sum, float place) const {
    return sum + tex3D<float>(texture, place + threadIdx.x % 2, 3.3F + threadIdx.x / 2 % 2, 3.3F);
  }
};

// `place` differs for every operation, so that the compiler can merge no two fetches.
template <class Operation>
__global__ void repeat(Operation operation, int rounds, float* out) {
  float values[kChains];  // NOLINT(modernize-avoid-c-arrays): std::array is host code.
  for (int chain = 0; chain < kChains; ++chain) values[chain] = threadIdx.x + chain;
  for (int round = 0; round < rounds; ++round) {
    const float origin = 2 + 0.001F * round;
#pragma unroll
    for (int i = 0; i < kStepsPerRound * kChains; ++i) {
      values[i % kChains] = operation(values[i % kChains], origin + 0.02F * i);
    }
  }
  float sum = 0;
  for (const float value : values) sum += value;
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

template <class Operation>
double operation_rate(Device& device, const Operation& operation) {
  constexpr int kWaves = 8;
  const Device::Limits& limits = device.limits();
  const int threads = kWaves * limits.multiprocessors * limits.threads_per_multiprocessor;
  const Buffer<float> out(device, threads, "a probe");
  return peak_rate(device, 1.0 * threads * kStepsPerRound * kChains, [&](int rounds) {
    repeat<<<threads / kBlock, kBlock, 0, launch_stream()>>>(operation, rounds, out.data());
    check_launch();
  });
}

Texture small_texture(Device& device, Texture::Shape shape, int depth) {
  const Extent extent{kTextureSide, kTextureSide, depth};
  Texture texture(device, shape, extent, {}, "a probe");
  texture.upload(std::vector<float>(extent.count(), 0.7F), extent);
  return texture;
}

double copy_rate(Device& device, void* to, const void* from, std::int64_t bytes) {
  return peak_rate(device, static_cast<double>(bytes), [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, launch_stream()), "copy");
    }
  });
}

Amounts transfer_rates(Device& device) {
  const std::int64_t bytes = copy_bytes(device, 1024 * kMebibyte);
  const Buffer<char> from(device, bytes, "a probe");
  const Buffer<char> to(device, bytes, "a probe");
  const std::int64_t host_bytes = std::min(bytes, 64 * kMebibyte);
  Array host({.shape = {host_bytes / kFloatBytes}});
  device.pin(host);
  return {{Resource::memory, 2 * copy_rate(device, to.data(), from.data(), bytes)},
          {Resource::download, copy_rate(device, host.values().data(), from.data(), host_bytes)},
          {Resource::upload, copy_rate(device, to.data(), host.values().data(), host_bytes)}};
}

}  // namespace

Amounts Device::measure_ceilings() {
  const Texture image = small_texture(*this, Texture::Shape::image, 1);
  const Texture volume = small_texture(*this, Texture::Shape::volume, kTextureSide);
  Amounts ceilings = transfer_rates(*this);
  ceilings[Resource::bilinear] = operation_rate(*this, Bilinear{image.texture()});
  ceilings[Resource::trilinear] = operation_rate(*this, Trilinear{volume.texture()});
  ceilings[Resource::fma] = 2 * operation_rate(*this, MultiplyAdd{});
  return ceilings;
}

}  // namespace triptych::cuda
