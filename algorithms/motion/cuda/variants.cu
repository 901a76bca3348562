#include "algorithms/common/compile_time_knob.hpp"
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

constexpr CompileTimeKnob<32, 16, 8> kTileRows{"tile-rows", "The most rows of a block's tile"};

template <int kRows>
struct Block {
  static constexpr int kTileWidth = kGpuTile.x;
  static constexpr int kTileHeight = kRows;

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

template <class Block, class Sum, class Kernel>
__global__ void in_each_tile(Operands in) {
  __shared__ TileMemory<Block, Sum, Kernel> memory;
  TileWork<Block, Sum, Kernel>(in, memory, blockIdx.x, blockIdx.y).run(Kernel{});
}

using Launchable = cuda::Kernel<void (*)(Operands)>;

// Tall tiles repeat less work in their margins, and short ones let a small level fill the GPU.
Extent tile_for(const cuda::Device& device, const Extent& level, std::int64_t max_rows) {
  constexpr int kMinRows = 8;
  Extent tile{kGpuTile.x, max_rows};
  while (tile.y > kMinRows && level.count() / tile.count() < 2 * device.limits().multiprocessors)
    tile.y /= 2;
  return tile;
}

template <class Sum, class Kernel>
Launchable load(cuda::Device& device, const Extent& block, const Extent& tile) {
  // These kernels use the most registers, so they are the ones reported for "compute".
  const bool is_reported =
      std::is_same_v<Kernel, kernels::Smooth> || std::is_same_v<Kernel, kernels::Rebuild>;
  const char* stage = is_reported ? "compute" : Kernel::kName;
  if constexpr (std::is_base_of_v<kernels::Fused, Kernel>) {
    const auto for_rows = [](auto rows) {
      return &in_each_tile<Block<decltype(rows)::value>, Sum, Kernel>;
    };
    return {device, kTileRows.select({{kTileRows.name, std::to_string(tile.y)}}, for_rows), block,
            stage};
  } else {
    return {device, at_each_pixel<Sum, Kernel>, block, stage};
  }
}

class CudaFilter final : public Filter {
 public:
  using DeviceType = cuda::Device;

  CudaFilter(cuda::Device& device, const Options& options, const Settings& knobs, Style style)
      : Filter(options, style) {
    const Extent block = knobs.extent("block");
    for (const auto& [slot, size] : schedule().images)
      images_.try_emplace(slot, device, size.count(), "the motion filter's pyramid");
    const std::int64_t max_rows = is_fused() ? knobs.integer(kTileRows.name) : kGpuTile.y;
    for (const Step& step : schedule().steps()) {
      const Extent level = options.size_at(step.target.level);
      const Extent tile = tile_for(device, level, max_rows);
      const auto load_for = [&]<class Kernel>(Kernel) {
        return (options.is_integer() ? load<int, Kernel> : load<float, Kernel>)(device, block,
                                                                                tile);
      };
      launches_.emplace(key_of(step), Launch{std::visit(load_for, step.kernel),
                                             threads_for(step.kernel, level, block, tile)});
    }
    if (!is_fused()) return;
    // Launching one of these kernels takes longer than running it.
    for (const Pass& pass : schedule().passes) graphs_.emplace_back(tasks_of(pass));
  }

 private:
  struct Launch {
    Launchable kernel;
    Extent threads;
  };

  // The index in kernels::Any, and the level.
  using Key = std::pair<std::size_t, int>;
  static Key key_of(const Step& step) { return {step.kernel.index(), step.target.level}; }

  // Within a pass, no image is written twice, or after it has been read. So a step need only wait
  // for the steps that make its sources.
  std::vector<cuda::GraphTask> tasks_of(const Pass& pass) {
    std::vector<cuda::GraphTask> tasks;
    std::map<Slot, std::size_t> makers;
    for (const Step& step : pass.steps()) {
      cuda::GraphTask task{[this, step] { run(step); }};
      for (const Slot& source : step.sources) {
        if (makers.contains(source)) task.after.push_back(makers.at(source));
      }
      makers[step.target] = tasks.size();
      tasks.push_back(task);
    }
    return tasks;
  }

  void upload(const Slot& slot, ArrayView<const float> values) override {
    images_.at(slot).queue_upload(values);
  }
  void download(const Slot& slot, ArrayView<float> values) override {
    images_.at(slot).download(values);
  }

  void run(const Step& step) override {
    const Operands in =
        operands_of(step, [this](const Slot& slot) { return images_.at(slot).data(); });
    const auto& [kernel, threads] = launches_.at(key_of(step));
    kernel.launch(threads, in);
  }

  void run_fused(std::size_t pass) override { graphs_[pass].launch(); }

  std::map<Slot, cuda::Buffer<float>> images_;
  std::map<Key, Launch> launches_;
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
                                                  {block_knob("32x8"), kTileRows.knob()},
                                                  kTolerance})};
}

}  // namespace triptych::motion
