#include "algorithms/motion/cpu/simd.hpp"
#include "algorithms/motion/motion.hpp"
#include "backends/cpu/buffer.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::motion {
namespace {

// Every thread of a parallel region calls it. It has a copy, which no store can change.
template <class Sum, class Kernel>
[[gnu::flatten]] void run_plainly(Kernel /*kernel*/, const Operands in) {
  if constexpr (!std::is_base_of_v<kernels::Fused, Kernel>) {
#pragma omp for
    for (int y = 0; y < in.height; ++y) {
      for (int x = 0; x < in.width; ++x) in.store(x, y, Kernel::template at<Sum>(in, x, y));
    }
  }
}

class CpuFilter final : public Filter {
 public:
  CpuFilter(cpu::Device& device, const Options& options, Style style, const Settings& knobs)
      : Filter(options, style),
        threads_(static_cast<int>(knobs.integer("threads"))),
        in_simd_(style == Style::fused) {
    for (const auto& [slot, size] : schedule().images) {
      images_.try_emplace(slot, device, size.count(), "the motion filter's pyramid");
      std::ranges::fill(images_.at(slot).values(), NAN);
    }
  }

 private:
  // Each thread takes the rows that it works on, so that none has to come from another's cache.
  void copy(std::span<const float> source, std::span<float> target) const {
#pragma omp parallel for simd num_threads(threads_)
    for (std::size_t i = 0; i < source.size(); ++i) target[i] = source[i];
  }

  void upload(const Slot& slot, std::span<const float> values) override {
    copy(values, images_.at(slot).values());
  }

  void download(const Slot& slot, std::span<float> values) override {
    copy(images_.at(slot).values(), values);
  }

  void run(const Step& step) override {
    const Operands in =
        operands_of(step, [this](const Slot& slot) { return images_.at(slot).values().data(); });
    const auto plainly = [&](auto kernel) {
      if (options().is_integer()) {
        run_plainly<int>(kernel, in);
      } else {
        run_plainly<float>(kernel, in);
      }
    };
#pragma omp parallel num_threads(threads_)
    {
      const bool done = in_simd_ && run_in_simd(step.kernel, in, options().arithmetic);
      if (!done) std::visit(plainly, step.kernel);
    }
  }

  int threads_;
  bool in_simd_;
  std::map<Slot, cpu::Buffer> images_;
};

}  // namespace

Variants<Filter> Filter::cpu_variants() {
  return {
      make_variant({"plain", "A loop over the pixels for each step", {threads_knob()}, kTolerance},
                   construct<CpuFilter, cpu::Device, Style::apart>),
      make_variant({"tuned",
                    "Separable sums in SIMD, and steps fused in tiles",
                    {threads_knob()},
                    kTolerance},
                   construct<CpuFilter, cpu::Device, Style::fused>)};
}

}  // namespace triptych::motion
