#include <cstring>

#include "algorithms/grappa/cpu/products.hpp"
#include "algorithms/grappa/grappa.hpp"
#include "algorithms/grappa/problem/fourier.hpp"
#include "algorithms/grappa/solve.hpp"
#include "backends/cpu/buffer.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::grappa {
namespace {

template <bool kIsBalanced>
void correlate_entries(const Slice& slice, int threads) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int column = 0; column < slice.plan.columns(); ++column) {
    for (int source = 0; source < slice.plan.sources(); ++source)
      correlate<kIsBalanced>(slice, source, column);
  }
}

void correlate_plainly(const Slice& slice, Device& /*device*/, int threads) {
  if (slice.plan.balance == Balance::none) {
    correlate_entries<false>(slice, threads);
  } else {
    correlate_entries<true>(slice, threads);
  }
}

void fill_plainly(const Slice& slice, Device& /*device*/, int threads) {
  const Plan& plan = slice.plan;
#pragma omp parallel for collapse(2) num_threads(threads)
  for (int gap = 0; gap < plan.gaps.count; ++gap) {
    for (int point = 0; point < plan.points.count(); ++point) {
      for (int target = 0; target < plan.targets(); ++target)
        fill(slice, plan.place_at(gap, point), target);
    }
  }
}

class CpuReconstructor final : public Reconstructor {
 public:
  using DeviceType = cpu::Device;

  using Stage = void (*)(const Slice&, Device&, int threads);

  CpuReconstructor(cpu::Device& device, const Options& options, const Settings& knobs,
                   Stage correlating, Stage filling)
      : Reconstructor(options),
        device_(device),
        correlate_(correlating),
        fill_(filling),
        threads_(static_cast<int>(knobs.integer("threads"))),
        samples_(device, options.samples(), "k-space"),
        system_(device, options.max_entries(), "GRAPPA's equations"),
        weights_(device, options.sources() * options.max_targets(), "GRAPPA's weights"),
        fit_factors_(device, options.max_fit_factors(), "GRAPPA's equations"),
        coil_images_(device, options.size.count(), "the coils' images"),
        image_(device, options.size.x * options.size.y, "the image"),
        transform_(options.size) {}

 private:
  Slice slice_for(const Plan& plan) {
    return {plan, &samples_[0], kept_.data(), &system_[0], &weights_[0], &fit_factors_[0]};
  }

  void upload(const Data& data, std::span<const Range> kept) override {
    auto* parts = reinterpret_cast<float*>(&samples_[0]);
    std::ranges::copy(data.calibration.host(), std::ranges::copy(data.kspace.host(), parts).out);
    kept_.assign(kept.begin(), kept.end());
  }

  void calibrate(const Plan& plan) override {
    balance_fits(slice_for(plan), threads_);
    correlate_(slice_for(plan), device_, threads_);
    solve_on_host(slice_for(plan), options().regularization);
  }

  void apply(const Plan& plan) override { fill_(slice_for(plan), device_, threads_); }

  void make_image() override {
    transform_.make_image(&samples_[0], &coil_images_[0], image_.values(), threads_);
  }

  void download(const Data& data) override {
    std::memcpy(data.filled.host().data(), &samples_[0], data.filled.size_bytes());
    std::ranges::copy(image_.values(), data.image.host().begin());
  }

  Device& device_;
  Stage correlate_;
  Stage fill_;
  int threads_;
  cpu::Vector<Phasor> samples_;
  std::vector<Range> kept_;
  cpu::Vector<WidePhasor> system_;
  cpu::Vector<Phasor> weights_;
  cpu::Vector<double> fit_factors_;
  cpu::Vector<Phasor> coil_images_;
  cpu::Buffer image_;
  CoilTransform transform_;
};

}  // namespace

Variants<Reconstructor> Reconstructor::cpu_variants() {
  return {make_variant<CpuReconstructor, correlate_plainly, fill_plainly>(
              {"plain",
               "A sum for each entry of the equations, and for each missing sample",
               {threads_knob()},
               kTolerance}),
          make_variant<CpuReconstructor, correlate_by_products, fill_by_products>(
              {"tuned", "Both as matrix products in SIMD", {threads_knob()}, kTolerance})};
}

}  // namespace triptych::grappa
