// A .cu kernel's arrays and launches.
#include "backends/cuda/buffer.hpp"
#include "backends/cuda/texture.hpp"
#include "harness/kernels/cuda/module.hpp"

namespace triptych {
namespace {

cuda::Texture::Shape cuda_shape_of(const Argument& argument) {
  if (argument.is_stack) return cuda::Texture::Shape::layers;
  return argument.shape.size() > 2 ? cuda::Texture::Shape::volume : cuda::Texture::Shape::image;
}

class CudaLauncher final : public Launcher {
 public:
  CudaLauncher(cuda::Device& device, const Build& build, const std::vector<Argument>& arguments)
      : arguments_(arguments), module_(device, build) {
    for (std::size_t array = 0; array < arguments.size(); ++array) {
      const Argument& argument = arguments[array];
      const std::string what = "the array " + argument.name;
      if (argument.is_texture) {
        textures_.try_emplace(array, device, cuda_shape_of(argument), argument.extent(),
                              cuda::TexelFormat(), what);
        values_.at(array) = textures_.at(array).texture();
      } else {
        buffers_.try_emplace(array, device, argument.guarded_bytes(), what);
        values_.at(array) =
            reinterpret_cast<std::uint64_t>(buffers_.at(array).data() + kGuardBytes);
      }
    }
    for (std::size_t i = 0; i < values_.size(); ++i) addresses_.at(i) = &values_.at(i);
  }

  void write(std::size_t array, std::int64_t offset, std::span<const std::byte> bytes) override {
    if (arguments_[array].is_texture) {
      textures_.at(array).upload(as_floats(bytes), arguments_[array].extent());
    } else {
      buffers_.at(array).queue_upload(bytes, kGuardBytes + offset);
    }
  }

  void read(std::size_t array, std::int64_t offset, std::span<std::byte> bytes) override {
    buffers_.at(array).download(bytes, kGuardBytes + offset);
  }

  void poison(std::size_t array) override {
    cuda::check(cudaMemsetAsync(buffers_.at(array).data() + kGuardBytes, 0xff,
                                bytes_of(arguments_[array]), cuda::launch_stream()),
                "fill an array");
  }

  void launch() override { module_.launch(addresses_.data()); }

 private:
  std::vector<Argument> arguments_;
  CudaModule module_;
  std::map<std::size_t, cuda::Buffer<std::byte>> buffers_;
  std::map<std::size_t, cuda::Texture> textures_;
  // Pointers and texture objects. A kernel with too many parameters gets null for the rest.
  std::array<std::uint64_t, 2 * kMaxArrays> values_{};
  std::array<void*, 2 * kMaxArrays> addresses_{};
};

}  // namespace

std::unique_ptr<Launcher> make_cuda_launcher(Device& device, const Build& build,
                                             const std::vector<Argument>& arguments) {
  return std::make_unique<CudaLauncher>(dynamic_cast<cuda::Device&>(device), build, arguments);
}

}  // namespace triptych
