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

cudaPitchedPtr packed(void* values, const Extent& box) {
  const cudaExtent sides = to_cuda(box);
  return {values, sides.width * sizeof(float), sides.width, sides.height};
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
  const std::size_t slice_bytes = box.x * box.y * kFloatBytes;
  const auto copy_slices = [&](std::size_t offset, void* slices, std::size_t bytes) {
    cudaMemcpy3DParms copy{};
    copy.extent = to_cuda(box);
    copy.extent.depth = bytes / slice_bytes;
    copy.srcPtr = packed(slices, box);
    copy.dstArray = array_.get();
    copy.dstPos = {static_cast<std::size_t>(x), static_cast<std::size_t>(y), offset / slice_bytes};
    copy.kind = copy_from(source.memory());
    check(cudaMemcpy3DAsync(&copy, launch_stream()), "upload a texture");
  };
  upload_in_pieces(source.first(box.count()).bytes(), slice_bytes, launch_stream(), copy_slices);
  wait_for_copy(source.memory());
}

void Texture::download(ArrayView<float> target, std::int64_t first_slice) const {
  const std::size_t slice_bytes = extent_.x * extent_.y * kFloatBytes;
  const auto copy_slices = [&](std::size_t offset, void* slices, std::size_t bytes) {
    cudaMemcpy3DParms copy{};
    copy.extent = to_cuda(extent_);
    copy.extent.depth = bytes / slice_bytes;
    copy.srcArray = array_.get();
    copy.srcPos = {0, 0, first_slice + offset / slice_bytes};
    copy.dstPtr = packed(slices, extent_);
    copy.kind = copy_to(target.memory());
    check(cudaMemcpy3DAsync(&copy, launch_stream()), "download a texture");
  };
  download_in_pieces(target.bytes(), slice_bytes, launch_stream(), copy_slices);
  wait_for_copy(target.memory());
}

}  // namespace triptych::cuda
