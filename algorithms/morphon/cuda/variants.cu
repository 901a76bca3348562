#include <optional>

#include "algorithms/morphon/cuda/after_blur.cuh"
#include "algorithms/morphon/cuda/after_filter.cuh"
#include "algorithms/morphon/cuda/after_plane_blur.cuh"
#include "algorithms/morphon/morphon.hpp"
#include "backends/cuda/buffer.hpp"
#include "backends/cuda/launch.cuh"

namespace triptych::morphon {
namespace {

// The slides' way: a thread for each pixel.
template <int D, class Kernel>
__global__ void at_each_pixel(Frame frame) {
  const Place place = cuda::thread_place();
  if (frame.grid.has(place)) Kernel::template at<D>(frame, place);
}

using Function = void (*)(Frame);

struct Launch {
  cuda::Kernel<Function> kernel;
  Extent threads;
  Frame frame;
};

template <class Kernel, int kRows, int kRadius>
Launch plan_plane_blur(cuda::Device& device, const Frame& frame, const char* stage) {
  using Tile = TileFor<Kernel, kRows, kRadius>;
  return {{device, after_plane_blur<Kernel, kRows, kRadius>, {Tile::kThreads}, stage},
          Tile::threads_for(frame),
          frame};
}

// The kernel's loops are unrolled, so it is compiled for radii of 6, 9 and 12.
template <class Kernel, int kRows>
Launch plan_plane_blur(cuda::Device& device, const Frame& frame, const char* stage) {
  if (frame.radius <= 6) return plan_plane_blur<Kernel, kRows, 6>(device, frame, stage);
  if (frame.radius <= 9) return plan_plane_blur<Kernel, kRows, 9>(device, frame, stage);
  return plan_plane_blur<Kernel, kRows, kMaxPlaneRadius>(device, frame, stage);
}

// Tall tiles read less, and short ones let a small level fill the GPU.
template <class Kernel>
Launch plan_plane_blur(cuda::Device& device, const Frame& frame, const char* stage) {
  constexpr int kTall = 16;
  const int tiles = frame.grid.count() / (kTall * kPlaneColumns);
  if (tiles < device.limits().multiprocessors)
    return plan_plane_blur<Kernel, 4>(device, frame, stage);
  return plan_plane_blur<Kernel, kTall>(device, frame, stage);
}

template <int D, class Kernel>
Launch plan(cuda::Device& device, const Frame& frame, const Extent& block) {
  // These kernels use the most registers, so they are the ones reported for "compute".
  const bool is_reported = kernels::IsPlainFilter<Kernel> ||
                           std::is_same_v<Kernel, kernels::BlurAndUpdate> ||
                           std::is_same_v<Kernel, kernels::BlurAndAdd>;
  const char* stage = is_reported ? "compute" : Kernel::kName;
  const auto launch = [&](Function function, const Extent& shape, const Extent& threads) {
    return Launch{{device, function, shape, stage}, threads, frame};
  };
  if constexpr (std::is_base_of_v<kernels::AfterFilter, Kernel>) {
    return launch(after_filter<D, Kernel>, {kTileColumns, kTileRows},
                  threads_for_filter(frame.grid, D));
  } else if constexpr (std::is_base_of_v<kernels::AfterBlur, Kernel>) {
    // A volume's other kernels follow the blur along z.
    if constexpr (D == 2 || std::is_same_v<Kernel, kernels::BlurAndStore>) {
      if (frame.in_plane == 1) return plan_plane_blur<Kernel>(device, frame, stage);
    }
    return launch(after_blur<D, Kernel>, block, threads_for_blur(frame.grid, frame.axis, block));
  } else {
    return launch(at_each_pixel<D, Kernel>, block, frame.grid.extent());
  }
}

class CudaRegistrar final : public Registrar {
 public:
  using DeviceType = cuda::Device;

  CudaRegistrar(cuda::Device& device, const Options& options, const Settings& knobs, Style style)
      : Registrar(options, style) {
    for (const std::int64_t floats : schedule().floats)
      stores_.emplace_back(device, floats, "the Morphon's images");
    buffer(Store::tables).upload(schedule().tables);
    for (const Step& step : schedule().steps) {
      const Frame frame = frame_of(step, [this](Store store) { return buffer(store).data(); });
      const auto plan_for = [&](auto kernel) {
        using Kernel = decltype(kernel);
        return (dimensions() == 2 ? plan<2, Kernel> : plan<3, Kernel>)(device, frame,
                                                                       knobs.extent("block"));
      };
      launches_.push_back(std::visit(plan_for, kernel_for_gpu(step)));
    }
    if (style == Style::unfused) return;
    (dimensions() == 2 ? upload_taps<2> : upload_taps<3>)(method(), schedule().tables);
    // On the coarse levels, launching a kernel takes longer than running it.
    graph_.emplace([this] {
      for (std::size_t step = 0; step < launches_.size(); ++step) run(step);
    });
  }

 private:
  cuda::Buffer<float>& buffer(Store store) { return stores_[static_cast<std::size_t>(store)]; }

  void upload(Store store, ArrayView<const float> values) override {
    buffer(store).queue_upload(values);
  }
  void download(Store store, ArrayView<float> values) override { buffer(store).download(values); }

  void run(std::size_t step) override {
    const Launch& launch = launches_[step];
    launch.kernel.launch(launch.threads, launch.frame);
  }

  void run_all(StageClock& clock) override {
    if (graph_) {
      graph_->launch();
    } else {
      Registrar::run_all(clock);
    }
  }

  std::vector<cuda::Buffer<float>> stores_;
  std::vector<Launch> launches_;
  std::optional<cuda::Graph> graph_;
};

}  // namespace

Variants<Registrar> Registrar::cuda_variants() {
  return {make_variant<CudaRegistrar, Style::unfused>(
              {"plain",
               "The slides' kernels, with a thread for each pixel",
               {block_knob("16x16")},
               kTolerance}),
          make_variant<CudaRegistrar, Style::fused_in_planes>(
              {"tuned",
               "Folded filters in tiles and fused stages, launched as one graph",
               {block_knob("32x4")},
               kTolerance})};
}

}  // namespace triptych::morphon
