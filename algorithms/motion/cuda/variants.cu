#include "algorithms/motion/gpu.hpp"
#include "algorithms/motion/motion.hpp"
#include "algorithms/motion/tiles.hpp"
#include "backends/cuda/buffer.hpp"
#include "backends/cuda/launch.cuh"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/thread_place.cuh"

namespace triptych::motion {
namespace {

template <class Sum, class Kernel>
__global__ void at_each_pixel(Operands in) {
  const Vec3<int> place = cuda::thread_place();
  if (place.x >= in.width || place.y >= in.height) return;
  in.store(place.x, place.y, Kernel::template at<Sum>(in, place.x, place.y));
}

struct Block {
  static constexpr int kTileWidth = kGpuTile.x;
  static constexpr int kTileHeight = kGpuTile.y;

  // A box's sides are known to the compiler, so dividing by them costs little.
  template <class Work>
  static __device__ __forceinline__ void for_each(const Box& box, const Box& limit,
                                                  const Work& work) {
    for (int i = cuda::thread_rank(); i < box.width * box.height; i += cuda::block_threads()) {
      const int x = box.left + i % box.width;
      const int y = box.top + i / box.width;
      if (limit.has(x, y)) work(x, y);
    }
  }

  static __device__ void wait() { __syncthreads(); }
};

template <class Sum, class Kernel>
__global__ void in_each_tile(Operands in) {
  __shared__ TileMemory<Block, Sum, Kernel> memory;
  TileWork<Block, Sum, Kernel>(in, memory, blockIdx.x, blockIdx.y).run(Kernel{});
}

using Launchable = cuda::Kernel<void (*)(Operands)>;

template <class Sum, class Kernel>
Launchable load(cuda::Device& device, const Extent& block) {
  // These kernels use the most registers, so they are the ones reported for "compute".
  const bool is_reported =
      std::is_same_v<Kernel, kernels::Smooth> || std::is_same_v<Kernel, kernels::Rebuild>;
  const char* stage = is_reported ? "compute" : Kernel::kName;
  if constexpr (std::is_base_of_v<kernels::Fused, Kernel>) {
    return {device, in_each_tile<Sum, Kernel>, block, stage};
  } else {
    return {device, at_each_pixel<Sum, Kernel>, block, stage};
  }
}

class CudaFilter final : public Filter {
 public:
  using DeviceType = cuda::Device;

  CudaFilter(cuda::Device& device, const Options& options, const Settings& knobs, Style style)
      : Filter(options, style), block_(knobs.extent("block")) {
    for (const auto& [slot, size] : schedule().images)
      images_.try_emplace(slot, device, size.count(), "the motion filter's pyramid");
    const auto load_for = [&](auto kernel) {
      using Kernel = decltype(kernel);
      return (options.is_integer() ? load<int, Kernel> : load<float, Kernel>)(device, block_);
    };
    for (const Step& step : schedule().steps()) {
      if (!kernels_.contains(step.kernel.index()))
        kernels_.emplace(step.kernel.index(), std::visit(load_for, step.kernel));
    }
    if (!is_fused()) return;
    // Launching one of these kernels takes longer than running it.
    for (const Pass& pass : schedule().passes) graphs_.emplace_back([&] { run_untimed(pass); });
  }

 private:
  void upload(const Slot& slot, ArrayView<const float> values) override {
    images_.at(slot).queue_upload(values);
  }
  void download(const Slot& slot, ArrayView<float> values) override {
    images_.at(slot).download(values);
  }

  void run(const Step& step) override {
    const Operands in =
        operands_of(step, [this](const Slot& slot) { return images_.at(slot).data(); });
    kernels_.at(step.kernel.index())
        .launch(threads_for(step.kernel, {in.width, in.height}, block_), in);
  }

  void run_fused(std::size_t pass) override { graphs_[pass].launch(); }

  Extent block_;
  std::map<Slot, cuda::Buffer<float>> images_;
  std::map<std::size_t, Launchable> kernels_;  // by index in kernels::Any
  std::vector<cuda::Graph> graphs_;
};

}  // namespace

Variants<Filter> Filter::cuda_variants() {
  return {make_variant<CudaFilter, Style::unfused>(
              {"plain",
               "A kernel for each step, with a thread for each pixel",
               {block_knob("16x16")},
               kTolerance}),
          make_variant<CudaFilter, Style::fused>({"tuned",
                                                  "Steps fused in tiles, and launched as one graph",
                                                  {block_knob("32x8")},
                                                  kTolerance})};
}

}  // namespace triptych::motion
