// FDK under OpenMP. Threads share out groups of rows to filter, and then tiles of the volume.
#include <algorithm>

#include "algorithms/backproject/cpu/back_projector.hpp"
#include "algorithms/fdk/fdk.hpp"
#include "backends/cpu/device.hpp"
#include "backends/cpu/fft.hpp"
#include "backends/support/host_memory.hpp"

namespace triptych::fdk {
namespace {

using backproject::Design;

// A filtered batch is a copy of its views, so its size is capped relative to the whole problem.
Plan plan_for(const cpu::Device& device, const Options& options) {
  const std::int64_t pixels = options.detector.count();
  const std::int64_t share = (pixels * options.view_count() + options.grid.size.count()) / 4;
  const std::int64_t beside_reading =
      options.is_scan_in_file ? available_host_memory() / 2 : Capacity::kAny;
  return make_plan(options,
                   {.bytes = std::min(device.memory_left(), beside_reading),
                    .batch_bytes = kFloatBytes * std::max({share, pixels, 8 * kMebibyte})});
}

class CpuReconstructor final : public Reconstructor {
 public:
  using DeviceType = cpu::Device;

  CpuReconstructor(cpu::Device& device, const Options& options, const Settings& knobs,
                   Design design)
      : Reconstructor(options, plan_for(device, options), design),
        threads_(static_cast<int>(knobs.integer("threads"))),
        group_{.length = plan().fft.length, .rows = std::min(kMaxPairs, plan().row_pairs())},
        fft_(group_),
        back_projector_(device, setup(), plan().batch_views, knobs) {}

 private:
  // Sixteen rows fill a cache line of the transposed image.
  static constexpr std::int64_t kMaxPairs = 8;

  // Neighbouring rows of one view, in pairs that are a complex row's real and imaginary parts.
  struct Group {
    std::int64_t view;
    std::int64_t first_row;
    std::int64_t rows;
    std::span<Complex> pairs;
  };

  void start_slab(std::span<const float> pixel_weights, StageClock& clock) override {
    pixel_weights_ = pixel_weights;
    clock.compute([&] { back_projector_.volume().zero(); });
  }

  void upload(const Batch& batch, StageClock& /*clock*/) override { batch.views.require_host(); }

  void filter(const Batch& batch) override {
    const std::int64_t rows = plan().band.y;
#pragma omp parallel num_threads(threads_)
    {
      std::vector<Complex> pairs(group_.count());
#pragma omp for collapse(2) schedule(dynamic)
      for (std::int64_t view = 0; view < batch.views.count; ++view) {
        for (std::int64_t first = 0; first < rows; first += 2 * group_.rows) {
          const Group group{view, first, std::min(2 * group_.rows, rows - first), pairs};
          pack(batch, group);
          convolve(pairs);
          unpack(group);
        }
      }
    }
  }

  // One row of the group, with a stride of two floats.
  [[nodiscard]] float* row_in(const Group& group, std::int64_t row) const {
    return reinterpret_cast<float*>(&group.pairs[row / 2 * group_.length]) + row % 2;
  }

  void pack(const Batch& batch, const Group& group) const {
    const std::int64_t columns = plan().band.x;
    const std::int64_t measured = plan().measured_columns();
    const std::span<const float> view_weights = batch.weights.subspan(group.view * columns);
    std::ranges::fill(group.pairs, 0);
    for (std::int64_t row = 0; row < group.rows; ++row) {
      const auto pixels =
          batch.views[group.view].subspan((group.first_row + row) * measured, measured);
      const auto weights = pixel_weights_.subspan((group.first_row + row) * columns);
      float* const values = row_in(group, row);
      pad_row(pixels, plan().padding, tables().falloff, [&](std::int64_t column, float value) {
        values[2 * column] = value * weights[column] * view_weights[column];
      });
    }
  }

  void convolve(std::span<Complex> pairs) const {
    const std::vector<float>& response = tables().response;
    fft_.transform(pairs, FftDirection::forward);
    for (std::int64_t first = 0; first < group_.count(); first += group_.length) {
      for (std::int64_t k = 0; k < group_.length; ++k) pairs[first + k] *= response[k];
    }
    fft_.transform(pairs, FftDirection::inverse);
  }

  void unpack(const Group& group) {
    const Extent& band = plan().band;
    const std::span<float> image = back_projector_.image(group.view);
    for (std::int64_t column = 0; column < band.x; ++column) {
      for (std::int64_t row = 0; row < group.rows; ++row) {
        image[column * band.y + group.first_row + row] = row_in(group, row)[2 * column];
      }
    }
  }

  void back_project(const Batch& batch) override {
    back_projector_.add(batch.matrices, backproject::Clamp::none);
  }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    clock.compute([&] { back_projector_.volume().read(first_slice, out); });
  }

  int threads_;
  FftBatch group_;
  cpu::Fft fft_;
  backproject::CpuBackProjector back_projector_;
  std::span<const float> pixel_weights_;
};

}  // namespace

Variants<Reconstructor> Reconstructor::cpu_variants() {
  const std::vector<Knob> knobs = backproject::CpuBackProjector::knobs();
  return {
      make_variant<CpuReconstructor, Design::incremental>(
          {"plain", "One view at a time, incrementally along z, in scalar code", knobs,
           kFloatTolerance}),
      make_variant<CpuReconstructor, Design::batched>(
          {"tuned", "Many views at a time, with vectors of voxels that shuffle their samples",
           knobs, kFloatTolerance}),
  };
}

}  // namespace triptych::fdk
