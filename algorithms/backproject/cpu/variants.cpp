// Back-projection alone, under OpenMP.
#include "algorithms/backproject/backproject.hpp"
#include "algorithms/backproject/cpu/back_projector.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::backproject {
namespace {

class CpuEngine final : public BackProjector {
 public:
  using DeviceType = cpu::Device;

  CpuEngine(cpu::Device& device, const Options& options, const Settings& knobs, Design design)
      : BackProjector(options, design),
        threads_(static_cast<int>(knobs.integer("threads"))),
        projector_(device, setup(), batch_views(), knobs) {}

 private:
  void zero() override { projector_.volume().zero(); }

  void add(ArrayView<const float> views, std::span<const ViewMatrix> matrices,
           StageClock& clock) override {
    clock.compute([&] {
      transpose(views.host());
      projector_.add(matrices, Clamp::none);
    });
  }

  // Sixteen rows fill a cache line of the transposed image.
  void transpose(std::span<const float> views) {
    constexpr std::int64_t kRows = 16;
    const Extent& detector = setup().detector;
#pragma omp parallel for collapse(2) num_threads(threads_)
    for (std::int64_t view = 0; view < std::ssize(views) / detector.count(); ++view) {
      for (std::int64_t top = 0; top < detector.y; top += kRows) {
        const std::span<const float> pixels = views.subspan(view * detector.count());
        const std::span<float> image = projector_.image(view);
        for (std::int64_t column = 0; column < detector.x; ++column) {
          for (std::int64_t row = top; row < std::min(top + kRows, detector.y); ++row) {
            image[column * detector.y + row] = pixels[row * detector.x + column];
          }
        }
      }
    }
  }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    clock.compute([&] { projector_.volume().read(first_slice, out); });
  }

  int threads_;
  CpuBackProjector projector_;
};

}  // namespace

Variants<BackProjector> BackProjector::cpu_variants() {
  const std::vector<Knob> knobs = CpuBackProjector::knobs();
  return {
      make_variant<CpuEngine, Design::incremental>(
          {"plain", "One view at a time, incrementally along z", knobs, kFloatTolerance}),
      make_variant<CpuEngine, Design::batched>(
          {"tuned", "Many views at a time, for runs of voxels along z", knobs, kFloatTolerance}),
  };
}

}  // namespace triptych::backproject
