#include "algorithms/morphon/cpu/simd.hpp"
#include "algorithms/morphon/morphon.hpp"
#include "backends/cpu/buffer.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::morphon {
namespace {

// Runs one step on whole rows, for one thread. A convolution's results for a row stay in the cache
// until the kernel has finished with them.
template <int D>
class RowWorker {
 public:
  RowWorker(const Frame& frame, Style style)
      : frame_(frame),
        style_(style),
        width_(frame.grid.sides.x),
        pitch_(kStrip * static_cast<int>(ceil_div(width_, kStrip)) + 16) {}

  template <class Kernel>
  void run(Kernel kernel, Place start) {
    if constexpr (std::is_base_of_v<kernels::AfterFilter, Kernel>) {
      finish(kernel, start, filter<Kernel::kMethod>(start));
    } else if constexpr (std::is_same_v<Kernel, kernels::BlurAndStore>) {
      blur_and_store(start);
    } else if constexpr (std::is_base_of_v<kernels::AfterBlur, Kernel>) {
      finish(kernel, start, blur(start));
    } else if constexpr (std::is_same_v<Kernel, kernels::Blur>) {
      blur_plainly(start);
    } else if constexpr (kernels::IsPlainFilter<Kernel>) {
      filter_plainly(kernel, start);
    } else {
      run_pixels(kernel, start);
    }
  }

 private:
  template <class Kernel>
  void run_pixels(Kernel kernel, Place start) const {
    if constexpr (std::is_convertible_v<Kernel, PixelKernel>) {
      if (style_ != Style::unfused) {  // The plain variant stays scalar.
        run_along_row(kernel, frame_, D, start);
        return;
      }
    }
    const Frame frame = frame_;  // a copy, which no store can alias
    for (int x = 0; x < width_; ++x) Kernel::template at<D>(frame, {x, start.y, start.z});
  }

  // The plain convolutions go along the row for each tap, so that no pixel's border is tested.
  void add_row(float weight, const float* row, float* sums) const {
    const int width = width_;
#pragma omp simd
    for (int x = 0; x < width; ++x) sums[x] += weight * row[x];
  }

  [[nodiscard]] float* target_row(int channel, Place start) const {
    return frame_.target + channel * frame_.grid.count() + frame_.grid.index(start);
  }

  [[nodiscard]] float* cleared_target_row(int channel, Place start) const {
    float* row = target_row(channel, start);
    std::fill_n(row, width_, 0);
    return row;
  }

  void blur_plainly(Place start) {
    for (int channel = 0; channel < frame_.channels; ++channel) {
      float* sums = cleared_target_row(channel, start);
      find_terms(channel, start);
      for (int tap = -frame_.radius; tap <= frame_.radius; ++tap) {
        add_row(frame_.weights()[tap], terms_[frame_.radius + tap], sums);
      }
    }
  }

  template <Method M>
  void filter_plainly(kernels::Filter<M> /*kernel*/, Place start) {
    using Taps = Stencil<D, M>;
    constexpr int kChannels = 2 * kFilters<D>;
    std::array<float*, kChannels> sums{};
    for (int channel = 0; channel < kChannels; ++channel)
      sums[channel] = cleared_target_row(channel, start);
    window_.resize(width_ + 2 * Taps::kReach);
    const float* weight = frame_.tables;
    for (int row = 0; row < Taps::kRows; ++row) {
      const Place offset = Taps::offset_of_row(row);
      const int first = frame_.grid.clamped_index(start - Place{0, offset.y, offset.z});
      copy_padded(frame_.source + first, Taps::kReach, window_.data());
      for (int across = -Taps::kReach; across <= Taps::kReach; ++across) {
        for (float* channel : sums) add_row(*weight++, &window_[Taps::kReach - across], channel);
      }
    }
  }

  // The rows that a blur adds up, one for each tap.
  void find_terms(int channel, Place start) {
    const int radius = frame_.radius;
    const float* plane = frame_.source + channel * frame_.grid.count();
    window_.resize(pitch_ + 2 * radius);
    if (frame_.axis == 0) copy_padded(plane + frame_.grid.index(start), radius, window_.data());
    terms_.clear();
    for (int tap = -radius; tap <= radius; ++tap) {
      const int first = frame_.grid.clamped_index(start + tap * unit_along(frame_.axis));
      terms_.push_back(frame_.axis == 0 ? &window_[radius + tap] : plane + first);
    }
  }

  struct Results {
    Rows rows;
    int channels;
  };

  Results allocate_results(int channels) {
    results_.resize(channels * pitch_);
    return {{results_.data(), pitch_, width_}, channels};
  }

  // Copies a row, with its end values repeated `reach` times.
  void copy_padded(const float* row, int reach, float* padded) const {
    std::fill_n(padded, reach, row[0]);
    std::copy_n(row, width_, padded + reach);
    std::fill_n(padded + reach + width_, reach, row[width_ - 1]);
  }

  template <Method M>
  Results filter(Place start) {
    using Taps = Stencil<D, M>;
    window_.resize(Taps::kRows * pitch_);
    for (int row = 0; row < Taps::kRows; ++row) {
      const int first = frame_.grid.clamped_index(start + Taps::offset_of_row(row));
      copy_padded(frame_.source + first, Taps::kReach, &window_[row * pitch_]);
    }
    const Results results = allocate_results(2 * kFilters<D>);
    filter_row(frame_, D, M, {window_.data(), pitch_, width_}, results.rows);
    return results;
  }

  void blur_channel(int channel, Place start, float* sums) {
    find_terms(channel, start);
    sum_rows(terms_, frame_.weights() - frame_.radius, sums, width_);
  }

  Results blur(Place start) {
    const Results results = allocate_results(frame_.channels);
    for (int channel = 0; channel < frame_.channels; ++channel)
      blur_channel(channel, start, &results_[channel * pitch_]);
    return results;
  }

  // A row of whole strips can be summed in place, since no write runs on into the next row.
  void blur_and_store(Place start) {
    if (width_ % kStrip != 0) {
      store(start, blur(start));
      return;
    }
    for (int channel = 0; channel < frame_.channels; ++channel)
      blur_channel(channel, start, target_row(channel, start));
  }

  void store(Place start, const Results& results) const {
    for (int channel = 0; channel < results.channels; ++channel)
      std::copy_n(&results_[channel * pitch_], width_, target_row(channel, start));
  }

  template <class Kernel>
  void finish(Kernel kernel, Place start, const Results& results) const {
    if constexpr (std::is_convertible_v<Kernel, Finisher>) {
      finish_row(kernel, frame_, D, start, results.rows);
    } else {
      store(start, results);
    }
  }

  Frame frame_;
  Style style_;
  int width_;
  int pitch_;
  std::vector<float> window_;
  std::vector<const float*> terms_;
  std::vector<float> results_;
};

class CpuRegistrar final : public Registrar {
 public:
  using DeviceType = cpu::Device;

  CpuRegistrar(cpu::Device& device, const Options& options, const Settings& knobs, Style style)
      : Registrar(options, style),
        style_(style),
        threads_(static_cast<int>(knobs.integer("threads"))) {
    for (const std::int64_t floats : schedule().floats) {
      stores_.emplace_back(device, floats + kStrip, "the Morphon's images");
    }
    std::ranges::copy(schedule().tables, start_of(Store::tables));
  }

 private:
  float* start_of(Store store) { return stores_[static_cast<std::size_t>(store)].values().data(); }

  void upload(Store store, ArrayView<const float> values) override {
    cpu::copy_in_parallel(values, {start_of(store), values.size()}, threads_);
  }

  void download(Store store, ArrayView<float> values) override {
    cpu::copy_in_parallel({start_of(store), values.size()}, values, threads_);
  }

  void run(std::size_t index) override {
    const Step& step = schedule().steps[index];
    const Frame frame = frame_of(step, [this](Store store) { return start_of(store); });
    const auto run_kernel = [&](auto kernel) {
      if (dimensions() == 2) {
        for_each_row<2>(kernel, frame);
      } else {
        for_each_row<3>(kernel, frame);
      }
    };
    std::visit(run_kernel, step.kernel);
  }

  // Rows follow one another along the axis of a blur, so that most of its terms are in the cache.
  template <int D, class Kernel>
  void for_each_row(Kernel kernel, const Frame& frame) const {
    const Place sides = frame.grid.sides;
#pragma omp parallel num_threads(threads_)
    {
      RowWorker<D> worker(frame, style_);
#pragma omp for
      for (int row = 0; row < sides.y * sides.z; ++row) {
        worker.run(kernel, frame.axis == 2 ? Place{0, row / sides.z, row % sides.z}
                                           : Place{0, row % sides.y, row / sides.y});
      }
    }
  }

  Style style_;
  int threads_;
  std::vector<cpu::Buffer> stores_;
};

}  // namespace

Variants<Registrar> Registrar::cpu_variants() {
  return {make_variant<CpuRegistrar, Style::unfused>(
              {"plain",
               "The slides' kernels, each as a loop over the pixels",
               {threads_knob()},
               kTolerance}),
          make_variant<CpuRegistrar, Style::fused>(
              {"tuned",
               "Folded filters and fused stages, a row at a time in SIMD",
               {threads_knob()},
               kTolerance})};
}

}  // namespace triptych::morphon
