// The probes of a device's ceilings under OpenGL. backends/cuda has the same as kernels.
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "backends/gl/buffer.hpp"
#include "backends/gl/program.hpp"
#include "backends/support/probe.hpp"

namespace triptych::gl {
namespace {

constexpr int kWorkGroup = 256;
constexpr int kChains = 4;
constexpr int kTextureSide = 16;  // so small that fetches never leave the nearest cache

// A software renderer gets smaller workloads, since a GPU's would take it seconds.
double operation_rate(Device& device, const std::string& operation, int steps_per_round) {
  const Extent invocations{1024, device.info().software ? 8 : 2048};
  const Texture result(device, Texture::Shape::layers, invocations, 1, "a probe");
  const ComputeProgram program(device, "backends/gl/probes/operation_probe.comp", {kWorkGroup},
                               {operation, fmt::format("STEPS_PER_ROUND {}", steps_per_round),
                                fmt::format("TEXTURE_SIDE {}", kTextureSide)});
  result.bind_image(0);
  return peak_rate(device, 1.0 * invocations.count() * kChains * steps_per_round, [&](int rounds) {
    program.set("rounds", rounds);
    program.dispatch(invocations);
    barrier();
  });
}

Texture small_texture(Device& device, Texture::Shape shape) {
  Texture texture(device, shape, {kTextureSide, kTextureSide, kTextureSide}, 1, "a probe");
  texture.upload(std::vector<float>(texture.extent().count(), 0.7F));
  return texture;
}

// By a shader or by the driver, whichever is faster.
double copy_rate(Device& device) {
  constexpr std::int64_t kBytesPerInvocation = 64;
  GLint64 largest_block = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest_block);
  const std::int64_t wanted = (device.info().software ? 64 : 1024) * kMebibyte;
  const std::int64_t bytes = copy_bytes(device, std::min(wanted, largest_block));
  const Buffer<char> from(device, bytes, "a probe");
  const Buffer<char> to(device, bytes, "a probe");
  const ComputeProgram program(device, "backends/gl/probes/copy_probe.comp", {kWorkGroup});
  from.bind(0);
  to.bind(1);
  const Probe by_shader = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      program.dispatch({kMebibyte / kBytesPerInvocation, bytes / kMebibyte});
      barrier();
    }
  };
  const Probe by_driver = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      glCopyNamedBufferSubData(from.name(), to.name(), 0, 0, bytes);
    }
    check("copy a buffer");
  };
  return std::max(peak_rate(device, 2.0 * bytes, by_shader),
                  peak_rate(device, 2.0 * bytes, by_driver));
}

// Host to texture and back, by the same path as the algorithms' data.
Amounts transfer_rates(Device& device) {
  Texture texture(device, Texture::Shape::layers, {4096, device.info().software ? 1024 : 4096}, 1,
                  "a probe");
  std::vector<float> host(texture.extent().count());
  const double bytes = 1.0 * kFloatBytes * texture.extent().count();
  const Probe upload = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) texture.upload(host);
  };
  const Probe download = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) texture.download(host);
  };
  return {{Resource::upload, peak_rate(device, bytes, upload)},
          {Resource::download, peak_rate(device, bytes, download)}};
}

}  // namespace

Amounts Device::measure_ceilings() {
  Amounts ceilings = transfer_rates(*this);
  ceilings[Resource::memory] = copy_rate(*this);

  const Texture image = small_texture(*this, Texture::Shape::layers);
  const Texture volume = small_texture(*this, Texture::Shape::volume);
  image.bind_sampler(0);
  volume.bind_sampler(1);
  ceilings[Resource::bilinear] = operation_rate(*this, "BILINEAR", 4);
  ceilings[Resource::trilinear] = operation_rate(*this, "TRILINEAR", 4);
  ceilings[Resource::fma] = 2 * operation_rate(*this, "FMA", 32);
  return ceilings;
}

}  // namespace triptych::gl
