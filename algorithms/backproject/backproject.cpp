#include "algorithms/backproject/backproject.hpp"

#include "algorithms/backproject/problem/contract.hpp"
#include "algorithms/backproject/reference.hpp"
#include "algorithms/ct/reconstruction.hpp"
#include "algorithms/random.hpp"

namespace triptych::backproject {
namespace {

class BackProjection final : public EngineProblem<BackProjector> {
 public:
  explicit BackProjection(Task task) : EngineProblem(task.settings), task_(std::move(task)) {}
  BackProjection(const Settings& given, const Inputs& files)
      : BackProjection(resolve(given, files)) {}

  [[nodiscard]] std::vector<std::string> warnings() const override { return task_.warnings; }
  [[nodiscard]] Options options(const Device& /*device*/) const override { return task_.options; }
  [[nodiscard]] Layout output_layout(const std::string& /*output*/) const override {
    return ct::layout_of(task_.grid);
  }

  [[nodiscard]] double work() const override {
    return static_cast<double>(task_.grid.size.count()) *
           static_cast<double>(task_.options.matrices.size()) / 1e9;
  }

  // Noise is as rough as a filtered view can be, so a misplaced sample shows.
  [[nodiscard]] Array synthesize(const std::string& /*input*/) const override {
    Array views = random_array(task_.views_layout(), settings().integer("seed"));
    for (float& pixel : views.values()) pixel = 2 * pixel - 1;
    return views;
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    const std::span<const float> views = inputs.values("views");
    const auto reference = [&](std::span<const std::int64_t> voxels) {
      std::vector<ElementCheck::Bounds> bounds(voxels.size());
#pragma omp parallel for
      for (std::size_t i = 0; i < voxels.size(); ++i)
        bounds[i] = reference_voxel(task_.options, views, voxels[i]);
      return bounds;
    };
    // The error is relative to at least one view's share of a voxel at the volume's centre.
    const Extent& size = task_.grid.size;
    const double t = task_.options.matrices.front().at(size.x / 2, size.y / 2, size.z / 2).z;
    const double one_view = t > 0 ? largest_magnitude(views) / (t * t) : 0;
    return std::make_unique<ElementCheck>(size, settings().integer("seed"), reference, one_view);
  }

  [[nodiscard]] Demands demands(const BackProjector& projector) const override {
    return {{"compute", projector.demands()}};
  }

  Reuse take_new_values(const Inputs& /*inputs*/,
                        std::span<const std::string> /*changed*/) override {
    return {.is_possible = true};
  }

  void solve(BackProjector& projector, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    projector.back_project(inputs.view("views"), clock);
    outputs.at("volume")->fill([&](std::int64_t first_slice, ArrayView<float> slices) {
      projector.read(first_slice, slices, clock);
    });
  }

  [[nodiscard]] KernelSignature kernel_signature() const override {
    return backproject::kernel_signature(task_);
  }

 private:
  Task task_;
};

std::vector<Settings> examples() {
  std::vector<Settings> all = ct::reconstruction_examples();
  all.push_back(all.front().with({{"tilt", "20"}}));
  return all;
}

}  // namespace

Algorithm algorithm() {
  return {.name = "backproject",
          .summary = "FDK's back-projection alone, from filtered views and 3 × 4 matrices",
          .parameters = parameters(),
          .inputs = inputs(),
          .outputs = {"volume"},
          .work_unit = "Gupdates",
          .variants = job_variants<BackProjector>(),
          .examples = examples(),
          .benchmark = {{"size", "64"}, {"detector", "128"}, {"projections", "33"}},
          .contract = kernel_contract(),
          .pose = pose_as<BackProjection>};
}

}  // namespace triptych::backproject
