// SART behind the common interface.
#include "algorithms/sart/sart.hpp"

#include <algorithm>

#include "algorithms/ct/reconstruction.hpp"
#include "algorithms/sart/check.hpp"
#include "algorithms/sart/doubts.hpp"

namespace triptych::sart {
namespace {

std::vector<Parameter> parameters() {
  using Type = Parameter::Type;
  constexpr int kDefaultViews = 24;
  // clang-format off
  return ct::reconstruction_parameters({
      {.name = "iterations", .type = Type::integer, .help = "Passes through all the views",
       .fallback = "20", .range = {1, 1e6}, .cost_is_linear = true, .shortest_sample = 1},
      {.name = "subset", .type = Type::integer, .help = "Views for each update of the volume",
       .fallback = "1", .range = {1, 1 << 20}},
      {.name = "relaxation", .help = "The share of each correction that is applied",
       .fallback = "0.5", .range = {1e-6, 1.95}},
      {.name = "step", .help = "The distance between a ray's samples",
       .unit = "voxels", .fallback = "0.5", .range = {0.01, 1000}},
      {.name = "nonnegative", .type = Type::toggle, .help = "Clamps at 0 after each update",
       .fallback = "false"},
  }, kDefaultViews);
  // clang-format on
}

class SartProblem final : public ct::ReconstructionProblem<Reconstructor> {
 public:
  SartProblem(ct::Geometry posed, Rigour rigour)
      : ReconstructionProblem(std::move(posed)), rigour_(rigour) {}

  [[nodiscard]] Options options(const Device& /*device*/) const override {
    return options_of(geometry());
  }
  [[nodiscard]] double work() const override {
    return static_cast<double>(iterations_) * updates() / 1e9;
  }

  [[nodiscard]] Layout output_layout(const std::string& output) const override {
    if (output == kResidual) return {.shape = {iterations_}};
    return ReconstructionProblem::output_layout(output);
  }

  [[nodiscard]] Layout output_batch(const std::string& output,
                                    const Device& device) const override {
    if (output == kResidual) return {.shape = {1}};
    return ReconstructionProblem::output_batch(output, device);
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    return sart::make_check(geometry(), inputs.values("scan"), rigour_);
  }

  [[nodiscard]] std::unique_ptr<Problem> make_stand_in() const override {
    if (rigour_ == Rigour::reference) return nullptr;
    return std::make_unique<SartProblem>(shrink(geometry()), Rigour::reference);
  }

  [[nodiscard]] Demands demands(const Reconstructor& sart) const override {
    Demands all = sart.demands();
    for (auto& [stage, amounts] : all) {
      for (auto& [resource, amount] : amounts) amount *= static_cast<double>(iterations_);
    }
    return all;
  }

  void solve(Reconstructor& sart, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    sart.load(inputs.values("scan"), clock);
    clock.linear_share([&] {
      outputs.at(kResidual)->fill([&](std::int64_t /*iteration*/, std::span<float> residuals) {
        for (float& residual : residuals) residual = static_cast<float>(sart.iterate(clock));
      });
    });
    outputs.at(kVolumeOutput)->fill([&](std::int64_t first_slice, std::span<float> slices) {
      sart.read(first_slice, slices, clock);
    });
  }

 private:
  Rigour rigour_;
  std::int64_t iterations_ = settings().integer("iterations");
};

std::unique_ptr<Problem> pose(const Settings& given, const Inputs& files) {
  ct::Geometry geometry = ct::resolve_reconstruction(parameters(), given, files);
  raycast::require_countable(options_of(geometry).rays());
  const std::span<const float> scan =
      given.has("scan") ? files.values("scan") : std::span<const float>();
  std::ranges::move(doubts_about(options_of(geometry), scan),
                    std::back_inserter(geometry.warnings));
  const Rigour rigour = is_comparable(geometry) ? Rigour::reference : Rigour::finite;
  return std::make_unique<SartProblem>(std::move(geometry), rigour);
}

// Each geometry view by view, and in subsets that do not divide it.
std::vector<Settings> examples() {
  std::vector<Settings> examples;
  for (const Settings& geometry : ct::reconstruction_examples()) {
    const bool many_views = geometry.integer("projections") > backproject::kViewsPerPass;
    const Settings in_subsets{{"subset", many_views ? "33" : "3"},
                              {"nonnegative", "true"},
                              {"relaxation", "1.2"},
                              {"step", "0.3"}};
    examples.push_back(geometry.with({{"iterations", "2"}}));
    examples.push_back(examples.back().with(in_subsets));
  }
  return examples;
}

}  // namespace

Algorithm algorithm() {
  return {.name = "sart",
          .summary = "Cone-beam CT by algebraic reconstruction, with ordered subsets",
          .parameters = parameters(),
          .inputs = ct::reconstruction_inputs(),
          .outputs = {kVolumeOutput, kResidual},
          .history = kResidual,
          .own_stages = {kProjectStage, backproject::kStage, kUpdateStage},
          .quality_figures = {ct::kPhantomError, kResidual},
          .work_unit = "Gupdates",
          .variants = job_variants<Reconstructor>(),
          .examples = examples(),
          .benchmark = {{"size", "64x64x44"},
                        {"detector", "32x16"},
                        {"projections", "12"},
                        {"iterations", "2"}},
          .pose = pose};
}

}  // namespace triptych::sart
