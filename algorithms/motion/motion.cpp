#include "algorithms/motion/motion.hpp"

#include "algorithms/motion/problem/check.hpp"
#include "algorithms/motion/problem/synthetic.hpp"

namespace triptych::motion {
namespace {

constexpr const char* kFiltered = "filtered";

class MotionProblem final : public EngineProblem<Filter> {
 public:
  explicit MotionProblem(Task task) : EngineProblem(task.settings), task_(std::move(task)) {}
  MotionProblem(const Settings& given, const Inputs& files)
      : MotionProblem(resolve(given, files)) {}

  [[nodiscard]] std::vector<std::string> warnings() const override { return task_.warnings; }
  [[nodiscard]] std::vector<std::string> findings() const override { return task_.findings; }
  [[nodiscard]] Layout output_layout(const std::string& /*output*/) const override {
    return task_.layout;
  }

  [[nodiscard]] Layout output_batch(const std::string& /*output*/,
                                    const Device& /*device*/) const override {
    return {.shape = {1, task_.options.size.y, task_.options.size.x}};
  }

  [[nodiscard]] double work() const override {
    return static_cast<double>(task_.layout.count()) / 1e6;
  }

  [[nodiscard]] Array synthesize(const std::string& /*input*/) const override {
    return Scene(task_).frames();
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    return motion::make_check(task_, inputs);
  }

  [[nodiscard]] Options options(const Device& /*device*/) const override { return task_.options; }
  [[nodiscard]] Demands demands(const Filter& filter) const override {
    return filter.demands(task_.frames);
  }

  Reuse take_new_values(const Inputs& /*inputs*/,
                        std::span<const std::string> /*changed*/) override {
    return {.is_possible = true};
  }

  void solve(Filter& filter, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    filter.restart();
    std::vector<float> scratch;
    outputs.at(kFiltered)->fill([&](std::int64_t index, ArrayView<float> filtered) {
      ArrayView<const float> frame;
      clock.off_the_clock([&] { frame = inputs.view_of_images(kFrames, index, 1, scratch); });
      if (task_.skips_frame(index, frame)) {
        copy_values(frame, filtered);
      } else {
        clock.linear_share([&] { filter.push(frame, filtered, clock); });
      }
    });
  }

 private:
  Task task_;
};

// Tiles that end at, just before and just after the edge, and levels that shrink to one pixel.
std::vector<Settings> examples() {
  const Settings odd{{"size", "67x35"}, {"frame-count", "4"}};
  const Settings whole = odd.with({{"arithmetic", "int"}});
  return {odd,
          whole,
          odd.with({{"noise", "0"}}),
          whole.with({{"noise", "0"}, {"size", "30x21"}}),
          odd.with({{"size", "481x17"}}),
          odd.with({{"size", "64x81"}, {"noise", "0.01"}}),
          whole.with({{"size", "242x2"}}),
          odd.with({{"size", "1x5"}})};
}

}  // namespace

Algorithm algorithm() {
  return {.name = "motion",
          .summary = "Multi-scale noise filter for sequences with motion",
          .parameters = parameters(),
          .inputs = inputs(),
          .outputs = {kFiltered},
          .own_stages = {stages::kAll.begin(), stages::kAll.end()},
          .quality_figures = {kPsnr, kWireContrast, kGhost},
          .work_unit = "Mpixels",
          .variants = job_variants<Filter>(),
          .examples = examples(),
          .benchmark = {{"size", "256"}, {"frame-count", "4"}},
          .pose = pose_as<MotionProblem>};
}

}  // namespace triptych::motion
