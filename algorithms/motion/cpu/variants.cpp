#include "algorithms/motion/cpu/rows.hpp"
#include "algorithms/motion/cpu/simd.hpp"
#include "algorithms/motion/motion.hpp"
#include "backends/cpu/buffer.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::motion {
namespace {

// An image, for pixels that are so far from its edges that no neighbour needs mirroring.
struct InnerPlane {
  const float* values;
  int width;

  [[nodiscard]] float inside(int x, int y) const { return values[y * width + x]; }
  [[nodiscard]] auto around(int x, int y) const {
    return [middle = values + y * width + x, pitch = width](int across, int down) {
      return middle[down * pitch + across];
    };
  }
};

struct InnerOperands {
  explicit InnerOperands(const Operands& in) : per_noise(in.per_noise) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      sources[i] = {in.sources[i].values, in.sources[i].width};
    }
  }

  std::array<InnerPlane, 4> sources{};
  float per_noise;
};

// Every thread of a parallel region must call this. `in` is a copy, so no store can alias it.
template <class Kernel>
void at_each_pixel(const Operands in) {
  constexpr int kReach = 2;
  const InnerOperands inner(in);
#pragma omp for
  for (int y = 0; y < in.height; ++y) {
    const bool is_inner_row = y >= kReach && y < in.height - kReach;
    const int inner_end = is_inner_row ? in.width - kReach : 0;
#pragma omp simd
    for (int x = kReach; x < inner_end; ++x)
      in.store(x, y, Kernel::template at<float>(inner, x, y));

    for (int x = 0; x < in.width; ++x) {
      if (x == kReach) x = std::max(x, inner_end);
      in.store(x, y, Kernel::template at<float>(in, x, y));
    }
  }
}

template <class Kernel>
[[gnu::flatten]] void run_plainly(Kernel kernel, const Operands& in, bool in_integers) {
  if constexpr (Resizes<Kernel>) {
    in_integers ? resize_by_rows<int>(kernel, in) : resize_by_rows<float>(kernel, in);
  } else if constexpr (!std::is_base_of_v<kernels::Fused, Kernel>) {
    at_each_pixel<Kernel>(in);  // Only resizing has an integer version.
  }
}

class CpuFilter final : public Filter {
 public:
  using DeviceType = cpu::Device;

  CpuFilter(cpu::Device& device, const Options& options, const Settings& knobs, Style style)
      : Filter(options, style),
        threads_(static_cast<int>(knobs.integer("threads"))),
        in_simd_(style == Style::fused) {
    for (const auto& [slot, size] : schedule().images) {
      images_.try_emplace(slot, device, size.count(), "the motion filter's pyramid");
    }
  }

 private:
  void upload(const Slot& slot, ArrayView<const float> values) override {
    cpu::copy_in_parallel(values, images_.at(slot).values(), threads_);
  }

  void download(const Slot& slot, ArrayView<float> values) override {
    cpu::copy_in_parallel(images_.at(slot).values(), values, threads_);
  }

  void run(const Step& step) override {
    const Operands in =
        operands_of(step, [this](const Slot& slot) { return images_.at(slot).values().data(); });
    const auto plainly = [&](auto kernel) { run_plainly(kernel, in, options().is_integer()); };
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
  return {make_variant<CpuFilter, Style::unfused>(
              {"plain",
               "A loop over the pixels for each step, with separable resizing",
               {threads_knob()},
               kTolerance}),
          make_variant<CpuFilter, Style::fused>({"tuned",
                                                 "Separable sums in SIMD, and steps fused in tiles",
                                                 {threads_knob()},
                                                 kTolerance})};
}

}  // namespace triptych::motion
