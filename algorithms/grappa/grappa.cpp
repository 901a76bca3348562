#include "algorithms/grappa/grappa.hpp"

#include "algorithms/grappa/patterns.hpp"
#include "algorithms/grappa/problem/check.hpp"
#include "algorithms/grappa/problem/synthetic.hpp"

namespace triptych::grappa {
namespace {

// A complex multiply-add is eight operations.
double operations_to_apply(const Pattern& pattern, const Plan& plan) {
  const auto gaps = static_cast<double>(pattern.gaps.size());
  return 8.0 * gaps * plan.points.count() * plan.targets() * plan.sources();
}

double operations_to_correlate(const Pattern& /*pattern*/, const Plan& plan) {
  return 8.0 * plan.fits() * plan.sources() * (plan.sources() / 2.0 + plan.targets());
}

class GrappaProblem final : public EngineProblem<Reconstructor> {
 public:
  explicit GrappaProblem(Task task) : EngineProblem(task.settings), task_(std::move(task)) {}
  GrappaProblem(const Settings& given, const Inputs& files)
      : GrappaProblem(resolve(given, files)) {}

  [[nodiscard]] std::vector<std::string> warnings() const override { return task_.warnings; }
  [[nodiscard]] std::vector<std::string> findings() const override { return task_.findings; }

  [[nodiscard]] Layout output_layout(const std::string& output) const override {
    return output == kFilled ? task_.layout : task_.image_layout();
  }
  [[nodiscard]] Layout output_batch(const std::string& output,
                                    const Device& /*device*/) const override {
    return output_layout(output);
  }

  [[nodiscard]] double work() const override {
    return (total_of(operations_to_correlate) + total_of(operations_to_apply)) / 1e9;
  }

  [[nodiscard]] Array synthesize(const std::string& /*input*/) const override {
    return synthetic_kspace(task_);
  }
  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    return grappa::make_check(task_, inputs);
  }

  [[nodiscard]] Options options(const Device& /*device*/) const override { return task_.options; }

  // Calibrating is in float64, for which no ceiling is measured.
  [[nodiscard]] Demands demands(const Reconstructor& /*reconstructor*/) const override {
    const auto bytes = static_cast<double>(task_.layout.count() * kFloatBytes);
    const Amounts applying{{Resource::fma, total_of(operations_to_apply)},
                           {Resource::memory, bytes}};
    return {{"compute", applying},
            {stages::kApply, applying},
            {stages::kImage, {{Resource::memory, bytes}}}};
  }

  Reuse take_new_values(const Inputs& inputs, std::span<const std::string> /*changed*/) override {
    return {.is_possible = masks_of(task_, inputs) == task_.masks};
  }

  void solve(Reconstructor& reconstructor, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    const auto solve_all = [&](ArrayView<float> filled, ArrayView<float> images) {
      const std::size_t floats = filled.size() / task_.slices();
      const std::size_t pixels = images.size() / task_.slices();
      for (std::int64_t slice = 0; slice < task_.slices(); ++slice) {
        const Reconstructor::Data data{
            slice_of(inputs, kKspace, slice), slice_of(inputs, kCalibration, slice),
            filled.subspan(slice * floats, floats), images.subspan(slice * pixels, pixels)};
        reconstructor.reconstruct(task_.samplings[slice], data, clock);
      }
    };
    outputs.at(kFilled)->fill([&](std::int64_t /*first*/, ArrayView<float> filled) {
      outputs.at(kImage)->fill(
          [&](std::int64_t /*first*/, ArrayView<float> images) { solve_all(filled, images); });
    });
  }

 private:
  [[nodiscard]] double total_of(double (*count)(const Pattern&, const Plan&)) const {
    double total = 0;
    for (const Sampling& sampling : task_.samplings) {
      for (const Pattern& pattern : find_patterns(task_.options, sampling))
        total += count(pattern, make_plans(task_.options, sampling, pattern).front());
    }
    return total;
  }

  Task task_;
};

// Both axes and every offset; tiles and vectors left over; and more than one tile each way.
std::vector<Settings> examples() {
  const Settings odd{
      {"size", "37x45"}, {"coils", "3"}, {"acceleration", "2"}, {"calibration-lines", "12"}};
  return {
      odd,
      odd.with({{"axis", "x"}, {"acceleration", "3"}, {"slice-count", "3"}}),
      odd.with({{"size", "70x48"}, {"coils", "7"}, {"acceleration", "6"}, {"kernel", "3x2"}}),
      odd.with({{"size", "16x40"}, {"kernel", "7x6"}, {"coils", "2"}, {"calibration-lines", "20"}}),
      odd.with({{"kernel", "1x2"}, {"regularization", "1e-8"}}),
      odd.with({{"weights", "pattern"}, {"axis", "x"}, {"acceleration", "3"}}),
      odd.with({{"balance", "amplitude"}, {"coils", "5"}}),
      odd.with(
          {{"balance", "power"}, {"weights", "pattern"}, {"axis", "x"}, {"acceleration", "3"}})};
}

}  // namespace

Algorithm algorithm() {
  return {.name = "grappa",
          .summary = "Parallel MRI: fills in undersampled k-space",
          .parameters = parameters(),
          .inputs = inputs(),
          .outputs = {kFilled, kImage},
          .pictures = {{kImage, "Also save the image, as the root sum of squares over the coils"}},
          .own_stages = {stages::kCalibrate, stages::kApply, stages::kImage},
          .quality_figures = {kImageError},
          .work_unit = "GFLOP",
          .variants = job_variants<Reconstructor>(),
          .examples = examples(),
          .benchmark = {{"size", "96"}},
          .pose = pose_as<GrappaProblem>};
}

}  // namespace triptych::grappa
