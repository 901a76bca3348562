#include "algorithms/morphon/morphon.hpp"

#include "algorithms/morphon/problem/check.hpp"
#include "algorithms/morphon/problem/pictures.hpp"
#include "algorithms/morphon/problem/portable/resampling.hpp"
#include "algorithms/morphon/problem/quality.hpp"
#include "algorithms/morphon/problem/synthetic.hpp"

namespace triptych::morphon {
namespace {

constexpr const char* kField = "field";
constexpr const char* kWarped = "warped";
constexpr const char* kPicture = "picture";

class MorphonProblem final : public EngineProblem<Registrar> {
 public:
  MorphonProblem(Task task, std::optional<Expected> expected)
      : EngineProblem(task.settings), task_(std::move(task)), expected_(std::move(expected)) {}
  MorphonProblem(const Settings& given, const Inputs& files)
      : MorphonProblem(resolve(given, files), std::nullopt) {}

  [[nodiscard]] std::vector<std::string> warnings() const override { return task_.warnings; }
  [[nodiscard]] std::vector<std::string> findings() const override { return task_.findings; }

  [[nodiscard]] Layout output_layout(const std::string& output) const override {
    if (output == kField)
      return task_.layout.with_vectors(std::ssize(task_.layout.shape), Vectors::in_pixels);
    return output == kWarped ? task_.layout : overview_layout(task_);
  }

  [[nodiscard]] Layout output_batch(const std::string& output,
                                    const Device& /*device*/) const override {
    return output_layout(output);
  }

  [[nodiscard]] GreyScale grey_scale(const std::string& output) const override {
    const auto range = task_.grey_range;
    if (output != kWarped || task_.layout.extent().z > 1 || !(range.min < range.max))
      return nullptr;
    return [range](float value) {
      if (std::isnan(value)) value = range.min;
      return static_cast<std::uint8_t>(
          std::lround(255 * (value - range.min) / (range.max - range.min)));
    };
  }

  // The unit of work is one tap of one filter at one pixel.
  [[nodiscard]] double work() const override {
    const Options& options = task_.options;
    double pixels = 0;
    for (int level = 0; level < options.levels; ++level)
      pixels += static_cast<double>(options.size_at(level).count());
    const int filters = filter_count(options.dimensions());
    const int taps = filters * tap_count(options.method, options.dimensions());
    return pixels * (options.iterations + 1) * taps / 1e9;
  }

  [[nodiscard]] std::unique_ptr<Deriver> make_deriver(const std::string& picture,
                                                      const Inputs& inputs) const override {
    return picture == kWarped ? make_warped(task_, inputs) : make_overview(task_, inputs);
  }

  [[nodiscard]] bool draw_on_device(const std::string& picture, const Inputs& inputs,
                                    ArrayView<const float> field,
                                    ArrayView<float> target) const override {
    if (picture != kWarped) return false;
    Storage<float> scratch;
    const ArrayView<const float> moving = in_memory(Memory::cuda, inputs.view(kMoving), scratch);
    warp(task_.view(field), task_.to_moving, moving.data(), target);
    return true;
  }

  [[nodiscard]] Array synthesize(const std::string& input) const override {
    return input == kFixed ? synthetic_fixed(task_) : synthetic_moving(task_);
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    return morphon::make_check(task_, inputs, expected());
  }

  [[nodiscard]] std::unique_ptr<Problem> make_stand_in() const override {
    if (expected() != nullptr) return nullptr;
    const auto [task, field] = stand_in_for(task_);
    return std::make_unique<MorphonProblem>(task, field);
  }

  [[nodiscard]] Options options(const Device& /*device*/) const override { return task_.options; }
  [[nodiscard]] Demands demands(const Registrar& registrar) const override {
    return registrar.demands();
  }

  [[nodiscard]] Assessment review(const Inputs& /*inputs*/, const Inputs& results) const override {
    return {.fault = why_unmatched(task_, results.view(kField))};
  }

  // Each pair has masks and a pose of its own, so only the job is kept.
  Reuse take_new_values(const Inputs& inputs, std::span<const std::string> /*changed*/) override {
    Task next = task_;
    next.warnings.clear();
    next.findings.clear();
    prepare_files(next, inputs);
    if (next.options.masked != task_.options.masked) return {};
    task_ = std::move(next);
    return {true, task_.warnings};
  }

  void solve(Registrar& registrar, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    outputs.at(kField)->fill([&](std::int64_t /*first*/, ArrayView<float> field) {
      const ArrayView<float> found =
          field.first(task_.options.size.count() * task_.options.dimensions());
      const std::shared_ptr<const Pair> pair = task_.pose ? task_.posed : task_.pair(inputs);
      if (task_.options.masked) registrar.load_masks(pair->masks->view(), clock);
      registrar.register_pair(pair->fixed->view(), pair->moving->view(), found, clock);
      if (task_.pose) add_pose(task_.pose->in_pixels(task_.options), task_.options.size, found);
      if (found.size() < field.size()) add_third_component(task_.layout.extent(), field);
    });
  }

 private:
  // Only running the reference shows whether its field is comparable, so the result is cached.
  [[nodiscard]] Expected expected() const {
    if (!expected_) expected_ = expected_field(task_);
    return *expected_;
  }

  Task task_;
  mutable std::optional<Expected> expected_;
};

std::vector<Settings> examples() {
  const Settings odd{{"size", "75x66"}, {"iterations", "2"}};
  return {
      odd,
      odd.with({{"field", "full"}}),
      odd.with({{"method", "compact"}}),
      odd.with({{"method", "compact"}, {"field", "full"}}),
      odd.with({{"size", "131x9"},
                {"iterations", "3"},
                {"tensor-sigma", "0.3"},
                {"equations-sigma", "5"}}),
      odd.with({{"equations-sigma", "4"}, {"field-sigma", "0.7"}}),
      odd.with({{"size", "3x2"}, {"warp", "0.3"}}),
      odd.with({{"size", "37x10x7"}, {"warp", "1"}, {"field-sigma", "1"}}),
      odd.with({{"size", "37x10x7"}, {"warp", "1"}, {"method", "slides"}}),
      odd.with(
          {{"size", "37x10x7"}, {"warp", "1"}, {"equations-sigma", "4"}, {"field-sigma", "4.1"}}),
      odd.with({{"size", "64x17x5"}, {"warp", "1"}, {"field", "full"}}),
      odd.with({{"size", "31x32x33"}})};
}

}  // namespace

Algorithm algorithm() {
  return {.name = "morphon",
          .summary = "Phase-based registration of images and volumes",
          .parameters = parameters(),
          .inputs = inputs(),
          .outputs = {kField},
          .pictures = {{kWarped, "Also save the moving image, laid onto the fixed one"},
                       {kPicture, "Also draw the difference before and after, and the field"}},
          .own_stages = {stages::kAll.begin(), stages::kAll.end()},
          .quality_figures = {kEndpointError, kFolded, kCorrelation},
          .work_unit = "Gtaps",
          .variants = job_variants<Registrar>(),
          .examples = examples(),
          .benchmark = {{"size", "96"}, {"iterations", "2"}},
          .pose = pose_as<MorphonProblem>};
}

}  // namespace triptych::morphon
