// The ray casters under OpenMP.
#include <algorithm>

#include "algorithms/raycast/check.hpp"
#include "algorithms/raycast/cpu/simd.hpp"
#include "algorithms/raycast/cpu/volume.hpp"
#include "algorithms/raycast/rays.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::raycast {
namespace {

double scalar_sum(const HostVolume& volume, const March<double>& march) {
  double sum = 0;
  for (int k = 1; k < march.last_index; ++k) {
    sum += trilinear(volume, march.first + static_cast<double>(k) * march.stride);
  }
  return sum;
}

double integrate(const HostVolume& volume, const March<double>& march, InnerSum inner_sum) {
  if (march.misses()) return 0;
  const double ends = march.first_weight * trilinear(volume, march.first) +
                      march.last_weight * trilinear(volume, march.last);
  return march.stride_mm * (ends + inner_sum(volume, march));
}

// Threads share out the detector's rows, and cast one ray after another.
class CpuProjector : public Projector {
 protected:
  CpuProjector(const Options& options, const Settings& knobs, InnerSum inner_sum)
      : Projector(options),
        threads_(static_cast<int>(knobs.integer("threads"))),
        inner_sum_(inner_sum) {}

  [[nodiscard]] int threads() const { return threads_; }
  void sample_from(const HostVolume& volume) { volume_ = volume; }

 private:
  [[nodiscard]] std::int64_t batch_views() const final { return std::ssize(options().scan.views); }

  void cast(std::span<const ct::View> views, std::span<float> out, StageClock& clock) final {
    const Scene<double> scene = make_scene<double>(options());
    const std::vector<RayFan<double>> fans = make_fans<double>(options().grid, views);
    clock.compute([&] {
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
      for (std::int64_t line = 0; line < std::ssize(fans) * scene.rows; ++line) {
        const RayFan<double>& fan = fans[line / scene.rows];
        const auto row = static_cast<int>(line % scene.rows);
        for (int column = 0; column < scene.columns; ++column) {
          const March<double> march = plan_march(scene, fan, column, row);
          out[line * scene.columns + column] =
              static_cast<float>(integrate(volume_, march, inner_sum_));
        }
      }
    });
  }

  int threads_;
  InnerSum inner_sum_;
  HostVolume volume_;
};

// One sample at a time, from the caller's own memory.
class PlainProjector final : public CpuProjector {
 public:
  PlainProjector(const Options& options, const Settings& knobs, std::string note = "")
      : CpuProjector(options, knobs, scalar_sum), note_(std::move(note)) {}

  [[nodiscard]] std::string note() const override { return note_; }

 private:
  void store(std::span<const float> volume, StageClock& /*clock*/) override {
    const Extent size = options().grid.size;
    sample_from({volume.data(), size, size.x, size.x * size.y});
  }

  std::string note_;
};

Extent with_border(const Extent& size) {
  return {size.x + 2, size.y + 2, size.z + 2};
}

// A border that repeats the faces does the clamping, so that a whole vector of samples is a few
// multiplications and gathers. It also breaks up the power-of-two pitches that thrash a cache.
class SimdProjector final : public CpuProjector {
 public:
  SimdProjector(cpu::Device& device, const Options& options, const Settings& knobs)
      : CpuProjector(options, knobs,
                     options.sampling == Sampling::steps ? simd_sum_steps : simd_sum_slices),
        padded_(with_border(options.grid.size)),
        reservation_(device.reserve(padded_.count() * kFloatBytes, "the bordered volume")),
        voxels_({.shape = {padded_.z, padded_.y, padded_.x}}) {
    const std::int64_t slice_pitch = padded_.x * padded_.y;
    const float* first_voxel = &voxels_.values()[slice_pitch + padded_.x + 1];
    sample_from({first_voxel, options.grid.size, padded_.x, slice_pitch});
  }

 private:
  void store(std::span<const float> volume, StageClock& clock) override {
    clock.compute([&] { clock.part("repack", [&] { copy_with_border(volume); }); });
  }

  void copy_with_border(std::span<const float> volume) {
    const Extent size = options().grid.size;
#pragma omp parallel for num_threads(threads())
    for (std::int64_t row = 0; row < padded_.y * padded_.z; ++row) {
      const std::int64_t y = std::clamp<std::int64_t>(row % padded_.y - 1, 0, size.y - 1);
      const std::int64_t z = std::clamp<std::int64_t>(row / padded_.y - 1, 0, size.z - 1);
      const std::span<const float> from = volume.subspan((z * size.y + y) * size.x, size.x);
      const std::span<float> to = voxels_.values().subspan(row * padded_.x, padded_.x);
      to.front() = from.front();
      std::ranges::copy(from, to.begin() + 1);
      to.back() = from.back();
    }
  }

  Extent padded_;
  Device::Reservation reservation_;
  Array voxels_;
};

std::unique_ptr<Projector> make_plain(cpu::Device& /*device*/, const Options& options,
                                      const Settings& knobs) {
  return std::make_unique<PlainProjector>(options, knobs);
}

std::unique_ptr<Projector> make_tuned(cpu::Device& device, const Options& options,
                                      const Settings& knobs) {
  const std::int64_t voxels = with_border(options.grid.size).count();
  if (voxels >= std::int64_t{1} << 31) {
    return std::make_unique<PlainProjector>(options, knobs, "scalar: gathers stop at 2^31 voxels");
  }
  if (voxels * kFloatBytes > device.memory_left()) {
    return std::make_unique<PlainProjector>(options, knobs, "scalar: no memory for a second copy");
  }
  return std::make_unique<SimdProjector>(device, options, knobs);
}

}  // namespace

Projector::Variants Projector::cpu_variants() {
  return {make_variant({"plain", "One sample at a time", {threads_knob()}, kFloatTolerance},
                       make_plain),
          make_variant({"tuned",
                        "A vector of samples at a time, gathered from a bordered volume",
                        {threads_knob()},
                        kFloatTolerance},
                       make_tuned)};
}

}  // namespace triptych::raycast
