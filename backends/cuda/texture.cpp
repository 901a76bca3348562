#include "backends/cuda/texture.hpp"

namespace triptych::cuda {
namespace {

Extent limit_of(const Device& device, Texture::Shape shape) {
  if (shape == Texture::Shape::image) return device.limits().texture_2d;
  if (shape == Texture::Shape::volume) return device.limits().texture_3d;
  return device.limits().texture_layers;
}

cudaExtent to_cuda(const Extent& extent) {
  return {static_cast<std::size_t>(extent.x), static_cast<std::size_t>(extent.y),
          static_cast<std::size_t>(extent.z)};
}

cudaChannelFormatDesc to_cuda(TexelFormat format) {
  const auto bits = [&](int channel) { return channel < format.channels ? format.bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), cudaChannelFormatKindFloat};
}

}  // namespace

Texture::Texture(Device& device, Shape shape, const Extent& extent, TexelFormat format,
                 const std::string& what) {
  require_within(extent, limit_of(device, shape), "a texture for " + what);
  reservation_ = device.reserve(extent.count() * format.bytes(), what);

  const cudaChannelFormatDesc channels = to_cuda(format);
  cudaExtent sides = to_cuda(extent);
  if (shape == Shape::image) sides.depth = 0;
  const unsigned flags = shape == Shape::layers ? cudaArrayLayered | cudaArraySurfaceLoadStore : 0;
  check(cudaMalloc3DArray(array_.receive(), &channels, sides, flags), "allocate " + what);

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array_.get();
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  for (auto& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  check(cudaCreateTextureObject(texture_.receive(), &resource, &sampling, nullptr),
        "create a texture");
  if (shape == Shape::layers) {
    check(cudaCreateSurfaceObject(surface_.receive(), &resource), "create a surface");
  }
}

void Texture::upload(std::span<const float> host, const Extent& box, std::int64_t x,
                     std::int64_t y) {
  cudaMemcpy3DParms copy{};
  copy.extent = to_cuda(box);
  copy.srcPtr = {const_cast<float*>(host.data()), copy.extent.width * sizeof(float),
                 copy.extent.width, copy.extent.height};
  copy.dstArray = array_.get();
  copy.dstPos = {static_cast<std::size_t>(x), static_cast<std::size_t>(y), 0};
  copy.kind = cudaMemcpyHostToDevice;
  check(cudaMemcpy3D(&copy), "upload a texture");
}

}  // namespace triptych::cuda
