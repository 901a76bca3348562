#include "backends/cuda/texture.hpp"

namespace triptych::cuda {
namespace {

Extent limit_of(const Device& device, Texture::Shape shape) {
  if (shape == Texture::Shape::image) return device.limits().texture_2d;
  if (shape == Texture::Shape::layers) return device.limits().texture_layers;
  return device.limits().texture_3d;
}

cudaExtent to_cuda(const Extent& extent) {
  return {static_cast<std::size_t>(extent.x), static_cast<std::size_t>(extent.y),
          static_cast<std::size_t>(extent.z)};
}

cudaChannelFormatDesc to_cuda(TexelFormat format) {
  const auto bits = [&](int channel) { return channel < format.channels ? format.bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), cudaChannelFormatKindFloat};
}

unsigned flags_of(Texture::Shape shape) {
  if (shape == Texture::Shape::layers) return cudaArrayLayered | cudaArraySurfaceLoadStore;
  return shape == Texture::Shape::writable_volume ? cudaArraySurfaceLoadStore : 0;
}

cudaPitchedPtr packed(const float* values, const Extent& box) {
  const cudaExtent sides = to_cuda(box);
  return {const_cast<float*>(values), sides.width * sizeof(float), sides.width, sides.height};
}

}  // namespace

Texture::Texture(Device& device, Shape shape, const Extent& extent, TexelFormat format,
                 const std::string& what)
    : extent_(extent) {
  require_within(extent, limit_of(device, shape), "a texture for " + what);
  reservation_ = device.reserve(extent.count() * format.bytes(), what);

  const cudaChannelFormatDesc channels = to_cuda(format);
  cudaExtent sides = to_cuda(extent);
  if (shape == Shape::image) sides.depth = 0;
  const unsigned flags = flags_of(shape);
  check(cudaMalloc3DArray(array_.receive(), &channels, sides, flags), "allocate " + what);

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array_.get();
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  for (auto& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  check(cudaCreateTextureObject(texture_.receive(), &resource, &sampling, nullptr),
        "create a texture");
  if ((flags & cudaArraySurfaceLoadStore) != 0) {
    check(cudaCreateSurfaceObject(surface_.receive(), &resource), "create a surface");
  }
}

void Texture::upload(ArrayView<const float> source, const Extent& box, std::int64_t x,
                     std::int64_t y) {
  cudaMemcpy3DParms copy{};
  copy.extent = to_cuda(box);
  copy.srcPtr = packed(source.data(), box);
  copy.dstArray = array_.get();
  copy.dstPos = {static_cast<std::size_t>(x), static_cast<std::size_t>(y), 0};
  copy.kind = copy_from(source.memory());
  check(cudaMemcpy3DAsync(&copy, launch_stream()), "upload a texture");
  wait_for_copy(source.memory());
}

void Texture::download(ArrayView<float> target, std::int64_t first_slice) const {
  const Extent box{extent_.x, extent_.y, std::ssize(target) / (extent_.x * extent_.y)};
  cudaMemcpy3DParms copy{};
  copy.extent = to_cuda(box);
  copy.srcArray = array_.get();
  copy.srcPos = {0, 0, static_cast<std::size_t>(first_slice)};
  copy.dstPtr = packed(target.data(), box);
  copy.kind = copy_to(target.memory());
  check(cudaMemcpy3DAsync(&copy, launch_stream()), "download a texture");
  wait_for_copy(target.memory());
}

}  // namespace triptych::cuda
