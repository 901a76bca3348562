// SART behind the common interface.
#include "algorithms/sart/sart.hpp"

#include <fmt/core.h>

#include "algorithms/ct/reconstruction.hpp"
#include "algorithms/raycast/rays.hpp"
#include "algorithms/sart/problem/check.hpp"
#include "algorithms/sart/problem/domain.hpp"

namespace triptych::sart {
namespace {

std::vector<Parameter> parameters() {
  using Type = Parameter::Type;
  constexpr int kDefaultViews = 24;
  // clang-format off
  return ct::reconstruction_parameters({
      {.name = "iterations", .type = Type::integer, 
       .help = "Passes through all the views; if not given, a scan stops at its noise",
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
  SartProblem(ct::Geometry posed, Domain domain, Stopping stopping, CheckMethod method)
      : ReconstructionProblem(std::move(posed)),
        domain_(std::move(domain)),
        stopping_(stopping),
        method_(method) {}

  [[nodiscard]] Options options(const Device& /*device*/) const override {
    Options options = options_of(domain_.geometry);
    options.overhang_rows = domain_.overhang_rows;
    return options;
  }
  [[nodiscard]] double work() const override {
    return static_cast<double>(stopping_.max_iterations) * count_updates(domain_.geometry) / 1e9;
  }

  [[nodiscard]] Layout output_layout(const std::string& output) const override {
    if (output == kResidual) return {.shape = {stopping_.max_iterations}};
    return ReconstructionProblem::output_layout(output);
  }

  [[nodiscard]] Layout output_batch(const std::string& output,
                                    const Device& device) const override {
    if (output == kResidual) return {.shape = {1}};
    return ReconstructionProblem::output_batch(output, device);
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    return sart::make_check(geometry(), ct::ScanValues::of(inputs), method_, stopping_for(inputs));
  }

  [[nodiscard]] Assessment review(const Inputs& inputs, const Inputs& results) const override {
    return {.fault = stopping_for(inputs).diverges(results.values(kResidual)) ? kDiverges : ""};
  }

  [[nodiscard]] std::unique_ptr<Problem> make_stand_in() const override {
    if (method_ == CheckMethod::reference) return nullptr;
    const ct::Geometry small = shrink(domain_.geometry);
    const Stopping stopping{.max_iterations = small.settings.integer("iterations")};
    return std::make_unique<SartProblem>(small, Domain(small), stopping, CheckMethod::reference);
  }

  [[nodiscard]] Demands demands(const Reconstructor& sart) const override {
    Demands all = sart.demands();
    for (auto& [stage, amounts] : all) {
      for (auto& [resource, amount] : amounts) {
        amount *= static_cast<double>(stopping_.max_iterations);
      }
    }
    return all;
  }

  void solve(Reconstructor& sart, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    ct::ViewSource views;  // The cpu backend reads them where they lie, in every iteration.
    if (const auto scan = ct::ScanValues::of(inputs); scan.is_in_file()) {
      sart.load_from_file(domain_.views_in_file(scan), clock);
    } else {
      views = domain_.views_of(scan.array());
      sart.load_views(views, clock);
    }
    std::vector<float> residuals;
    clock.linear_share([&] {
      outputs.at(kResidual)->fill_while([&](std::span<float> next) {
        const std::vector<double> parts =
            sart.iterate_in_parts(stopping_.parts_for(residuals.size()), clock);
        next.front() = residuals.emplace_back(static_cast<float>(root_mean_square(parts)));
        return stopping_.should_continue(residuals, parts);
      });
    });
    outputs.at(kVolumeOutput)->fill([&](std::int64_t first_slice, ArrayView<float> slices) {
      domain_.crop(first_slice, slices, [&](std::int64_t first, ArrayView<float> solved) {
        sart.read(first, solved, clock);
      });
    });
  }

 private:
  [[nodiscard]] Stopping stopping_for(const Inputs& inputs) const {
    Stopping stopping = stopping_;
    stopping.scan_rms = domain_.root_mean_square(ct::ScanValues::of(inputs));
    return stopping;
  }

  Domain domain_;
  Stopping stopping_;
  CheckMethod method_;
};

Stopping stopping_of(const ct::Geometry& geometry, const Settings& given) {
  const Options options = options_of(geometry);
  return {.max_iterations = geometry.settings.integer("iterations"),
          .at_noise = given.has("scan") && !given.has("iterations"),
          .subsets = ceil_div(std::ssize(options.scan.views), options.subset),
          .relaxation = options.relaxation};
}

std::unique_ptr<Problem> pose(const Settings& given, const Inputs& files) {
  ct::Geometry geometry = ct::resolve_reconstruction(parameters(), given, files);
  for (ct::View& view : geometry.scan.views) view = reaching_through(geometry.grid, view);
  const Stopping stopping = stopping_of(geometry, given);
  if (stopping.at_noise) geometry.settings.erase("iterations");

  Domain domain =
      given.has("scan") ? Domain(geometry, ct::ScanValues::of(files)) : Domain(geometry);
  const raycast::Options rays = options_of(domain.geometry).rays();
  raycast::require_countable(rays);
  if (raycast::count_samples(rays) == 0) {
    const std::string miss = "hardly any ray meets the volume; are all lengths in millimetres?";
    if (given.has("scan")) throw bad_input(miss);
    geometry.warnings.push_back(miss);
  }
  if (domain.beyond_sides.radius_mm > 0) geometry.findings.push_back(describe(domain.beyond_sides));
  if (domain.has_margin()) {
    geometry.findings.push_back(
        fmt::format("The object goes on beyond the volume, so SART solves for {} voxels.",
                    to_string(rays.grid.size)));
  }
  const CheckMethod method = is_comparable(geometry) ? CheckMethod::reference : CheckMethod::finite;
  return std::make_unique<SartProblem>(std::move(geometry), std::move(domain), stopping, method);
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
  // A width that a GPU takes four lines at a time.
  for (const std::size_t like : {0, 1, 3})
    examples.push_back(examples.at(like).with({{"size", "12x9x19"}}));
  // Rays so long that a whole warp shares each.
  examples.push_back(
      examples.front().with({{"size", "31x17x1"}, {"detector", "67x1"}, {"step", "0.03"}}));
  return examples;
}

}  // namespace

Algorithm algorithm() {
  return {.name = "sart",
          .summary = "CT by algebraic reconstruction, with ordered subsets",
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
