// The ray casters under OpenMP. Threads share out tiles of the detector and cast one ray after
// another; the variants differ in the Volume that they cast them through.
#include "algorithms/raycast/cpu/paired_volume.hpp"
#include "algorithms/raycast/cpu/plain_volume.hpp"
#include "algorithms/raycast/problem/check.hpp"
#include "algorithms/raycast/rays.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::raycast {
namespace {

template <class Volume>
class CpuProjector final : public Projector {
 public:
  using DeviceType = cpu::Device;

  CpuProjector(cpu::Device& device, const Options& options, const Settings& knobs)
      : Projector(options),
        scene_(make_scene<double>(options)),
        tile_(knobs.extent("tile")),
        threads_(static_cast<int>(knobs.integer("threads"))),
        volume_(device, options.grid.size, threads_) {}

  [[nodiscard]] std::string note() const override { return Volume::kNote; }
  [[nodiscard]] Cost cost() const override { return Volume::kCost; }

 private:
  void store(ArrayView<const float> volume, StageClock& clock) override {
    volume_.load(volume, clock);
  }

  [[nodiscard]] std::int64_t batch_views() const override {
    return std::ssize(options().scan.views);
  }

  void cast(std::span<const ct::View> views, ArrayView<float> out, StageClock& clock) override {
    const std::vector<RayFan<double>> fans = make_fans<double>(options().grid, views);
    clock.compute([&] { cast_tiles(fans, out, clock); });
  }

  // A band of rows goes through all views before the next, so that its slab of the volume stays in
  // cache.
  void cast_tiles(std::span<const RayFan<double>> fans, std::span<float> out,
                  const StageClock& clock) const {
    const std::int64_t pixels = options().scan.detector.count();
#pragma omp parallel for collapse(3) schedule(dynamic) num_threads(threads_)
    for (std::int64_t top = 0; top < scene_.rows; top += tile_.y) {
      for (std::int64_t view = 0; view < std::ssize(fans); ++view) {
        for (std::int64_t left = 0; left < scene_.columns; left += tile_.x) {
          if (!clock.is_cancelled()) cast_tile(fans[view], left, top, out.subspan(view * pixels));
        }
      }
    }
  }

  void cast_tile(const RayFan<double>& fan, int left, int top, std::span<float> image) const {
    const int right = std::min<std::int64_t>(left + tile_.x, scene_.columns);
    const int bottom = std::min<std::int64_t>(top + tile_.y, scene_.rows);
    for (int row = top; row < bottom; ++row) {
      for (int column = left; column < right; ++column) {
        const March<double> march = plan_march(scene_, fan, column, row);
        image[row * scene_.columns + column] =
            march.misses() ? 0 : static_cast<float>(volume_.integrate(march));
      }
    }
  }

  Scene<double> scene_;
  Extent tile_;
  int threads_;
  Volume volume_;
};

std::unique_ptr<Projector> make_tuned(cpu::Device& device, const Options& options,
                                      const Settings& knobs) {
  if (PairedVolume::fits(device, options.grid.size)) {
    return construct<CpuProjector<PairedVolume>>(device, options, knobs);
  }
  return construct<CpuProjector<PlainVolume>>(device, options, knobs);
}

}  // namespace

Variants<Projector> Projector::cpu_variants() {
  const std::vector<Knob> knobs{tile_knob("4096x1"), threads_knob()};
  return {
      make_variant<CpuProjector<PlainVolume>>(
          {"plain", "One sample at a time, in scalar code", knobs, kFloatTolerance}),
      make_variant(
          {"tuned", "Vectors of samples, each two loads of four voxels", knobs, kFloatTolerance},
          make_tuned),
  };
}

}  // namespace triptych::raycast
