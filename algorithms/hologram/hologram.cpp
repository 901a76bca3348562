#include "algorithms/hologram/hologram.hpp"

#include "algorithms/hologram/problem/check.hpp"
#include "algorithms/hologram/problem/contract.hpp"
#include "algorithms/hologram/problem/focus.hpp"

namespace triptych::hologram {
namespace {

class FocalPlanes final : public Deriver {
 public:
  explicit FocalPlanes(Optics optics) : optics_(std::move(optics)) {}

  void take(std::span<const float> phases, const Emit& emit) override {
    emit(focal_plane(optics_, phases).values());
  }

 private:
  Optics optics_;
};

class HologramProblem final : public EngineProblem<Solver> {
 public:
  explicit HologramProblem(Task task) : EngineProblem(task.settings), task_(std::move(task)) {}
  HologramProblem(const Settings& given, const Inputs& files)
      : HologramProblem(resolve(given, files)) {}

  [[nodiscard]] std::vector<std::string> warnings() const override { return task_.warnings; }

  [[nodiscard]] Layout output_layout(const std::string& output) const override {
    if (output == kDrivesOutput) return {.shape = {frames(), task_.max_traps(), 2}};
    const Extent& slm = task_.optics.slm;
    if (output == kPhaseOutput) return for_each_frame({.shape = {slm.y, slm.x}});
    return for_each_frame({.shape = {kFocalPlaneSide, kFocalPlaneSide}});
  }

  [[nodiscard]] Layout output_batch(const std::string& output,
                                    const Device& /*device*/) const override {
    Layout batch = output_layout(output);
    if (output == kPhaseOutput && frames() > 1) batch.shape.front() = 1;
    return batch;
  }

  [[nodiscard]] GreyScale grey_scale(const std::string& output) const override {
    if (output != kPhaseOutput) return nullptr;
    return [lut = task_.lut](float radians) { return lut.grey(radians); };
  }

  [[nodiscard]] std::unique_ptr<Deriver> make_deriver(const std::string& /*picture*/,
                                                      const Inputs& /*inputs*/) const override {
    return std::make_unique<FocalPlanes>(task_.optics);
  }

  // A term is one trap at one pixel in one pass.
  [[nodiscard]] double work() const override {
    double traps = 0;
    for (const Traps& frame : task_.frames) traps += static_cast<double>(frame.size());
    const auto passes = static_cast<double>(2 * task_.recipe.iterations + 1);
    return traps * passes * static_cast<double>(task_.optics.slm.count()) / 1e9;
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& /*inputs*/) const override {
    return hologram::make_check(task_);
  }

  [[nodiscard]] std::unique_ptr<Problem> make_stand_in() const override {
    if (is_comparable(task_)) return nullptr;
    return std::make_unique<HologramProblem>(stand_in_for(task_));
  }

  [[nodiscard]] Options options(const Device& /*device*/) const override {
    return {task_.optics, task_.max_traps()};
  }

  // The last pass is half an iteration.
  [[nodiscard]] Demands demands(const Solver& solver) const override {
    const auto iterations = static_cast<double>(task_.recipe.iterations);
    Amounts whole;
    for (const Traps& traps : task_.frames) {
      for (const auto& [resource, amount] : solver.demands(std::ssize(traps))) {
        whole[resource] += (iterations + 0.5) * amount;
      }
    }
    return {{"compute", whole}};
  }

  Reuse take_new_values(const Inputs& inputs, std::span<const std::string> /*changed*/) override {
    std::vector<Traps> frames = frames_in_file(task_, inputs);
    if (frames.size() != task_.frames.size() || max_traps_of(frames) != task_.max_traps())
      return {};
    task_.frames = std::move(frames);
    return {true, warnings_about_frames(task_)};
  }

  void solve(Solver& solver, const Inputs& /*inputs*/, Outputs& outputs,
             StageClock& clock) const override {
    const bool keeps_drives = frames() > 1 || outputs.at(kDrivesOutput)->is_wanted();
    std::vector<Drives> drives;
    outputs.at(kPhaseOutput)->fill([&](std::int64_t frame, ArrayView<float> phases) {
      const Drives start = task_.start_of(frame, drives.empty() ? Drives() : drives.back());
      clock.linear_share([&] { solver.solve(task_.frames[frame], start, task_.recipe, clock); });
      solver.read(phases, clock);
      if (keeps_drives) drives.push_back(solver.drives(clock));
    });
    outputs.at(kDrivesOutput)->fill([&](std::int64_t /*first*/, std::span<float> values) {
      auto next = values.begin();
      for (Drives& frame : drives) {
        frame.resize(task_.max_traps());
        for (const Phasor drive : frame) {
          *next++ = drive.re;
          *next++ = drive.im;
        }
      }
    });
  }

  [[nodiscard]] KernelSignature kernel_signature() const override {
    return hologram::kernel_signature(task_);
  }

 private:
  [[nodiscard]] std::int64_t frames() const { return std::ssize(task_.frames); }

  [[nodiscard]] Layout for_each_frame(Layout image) const {
    if (frames() > 1) image.shape.insert(image.shape.begin(), frames());
    return image;
  }

  Task task_;
};

std::vector<Settings> examples() {
  const Settings odd{{"slm", "67x45"}, {"count", "7"}, {"iterations", "3"}};
  return {
      odd,
      odd.with({{"count", "1"}}),
      odd.with({{"count", "2"}, {"iterations", "5"}}),
      odd.with({{"slm", "99x131"}, {"count", "45"}, {"waist", "1200"}, {"fix-phase-after", "1"}}),
      odd.with({{"frame-count", "2"}, {"iterations", "2"}}),
      odd.with({{"slm", "37x23"}, {"count", "301"}, {"method", "sr"}}),
      odd.with({{"slm", "1"}, {"method", "sr"}}),
      {{"slm", "601x50"}, {"lattice", "3x2"}, {"iterations", "7"}}};
}

}  // namespace

Algorithm algorithm() {
  return {.name = "hologram",
          .summary = "Phase holograms for optical tweezers, by SR and GSW",
          .parameters = parameters(),
          .inputs = inputs(),
          .outputs = {kPhaseOutput, kDrivesOutput},
          .pictures = {{"focal-plane", "Also save a picture of the light in the plane z = 0"}},
          .own_stages = {kIterateStage},
          .quality_figures = {kEfficiency, kUniformity},
          .work_unit = "Gterms",
          .variants = job_variants<Solver>(),
          .examples = examples(),
          .benchmark = {{"slm", "256"}, {"count", "16"}, {"iterations", "3"}},
          .contract = kernel_contract(),
          .pose = pose_as<HologramProblem>};
}

}  // namespace triptych::hologram
