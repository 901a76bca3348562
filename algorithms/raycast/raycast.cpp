// Ray casting behind the common interface.
#include "algorithms/raycast/raycast.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "algorithms/ct/phantom.hpp"
#include "algorithms/ct/scan_settings.hpp"
#include "algorithms/raycast/problem/check.hpp"
#include "algorithms/raycast/problem/contract.hpp"
#include "algorithms/raycast/problem/volume_file.hpp"
#include "algorithms/raycast/rays.hpp"

namespace triptych::raycast {
namespace {

// The parameters other than the geometry's.
std::vector<Parameter> own_parameters() {
  return {{.name = "volume",
           .type = Parameter::Type::file,
           .help = "The volume to project, in place of a Shepp-Logan phantom"},
          {.name = "water",
           .help = "For Hounsfield units, water's attenuation: 0.02 at 60 keV",
           .unit = "1/mm",
           .range = {1e-9, 1e9},
           .words = {"none"}},
          {.name = "sampling",
           .type = Parameter::Type::choice,
           .help = "Trilinear samples at equal steps, or one bilinear sample per voxel plane",
           .fallback = "steps",
           .choices = {"steps", "slices"}},
          {.name = "step",
           .help = "The distance between samples, if sampling in steps",
           .unit = "voxels",
           .fallback = "0.25",
           .range = {0.01, 1000}},
          seed_parameter()};
}

// Null if the volume is synthetic.
const Layout* volume_layout(const Settings& given, const Inputs& files) {
  if (!files.arrays.contains("volume")) return nullptr;
  const Layout& layout = files.arrays.at("volume")->layout();
  if (layout.vectors != Vectors::none) {
    throw bad_input(fmt::format("{}: it has {} channels, and a volume has one",
                                given.text("volume"), layout.shape.back()));
  }
  if (layout.placement && layout.placement->is_sheared()) {
    throw bad_input(given.text("volume") +
                    ": its axes are not at right angles, as from a tilted gantry; resample it");
  }
  if (layout.shape.size() < 2 || layout.extent().count() != layout.count()) {
    throw bad_input(fmt::format("{}: a volume has the axes [z][y][x], and this has shape {}",
                                given.text("volume"), format_shape(layout.shape)));
  }
  return &layout;
}

Settings own_settings(const Settings& given) {
  Settings settings = defaults_of(own_parameters()).with(given);
  if (settings.text("sampling") == "slices") settings.erase("step");
  return settings;
}

class RaycastProblem final : public EngineProblem<Projector> {
 public:
  RaycastProblem(const Settings& given, ct::Geometry geometry)
      : EngineProblem(own_settings(given).with(geometry.settings)),
        warnings_(std::move(geometry.warnings)),
        options_{.grid = geometry.grid, .scan = std::move(geometry.scan)} {
    if (settings().has("step")) {
      options_.step_voxels = settings().number("step");
    } else {
      options_.sampling = Sampling::slices;
      if (given.has("step")) warnings_.emplace_back("`step` has no effect on `sampling=slices`");
    }
    require_countable(options_);
    samples_ = count_samples(options_);
    if (samples_ == 0) {
      warnings_.emplace_back("hardly any ray meets the volume; are all lengths in millimetres?");
    }
  }

  [[nodiscard]] Options options(const Device& /*device*/) const override { return options_; }
  [[nodiscard]] std::vector<std::string> warnings() const override { return warnings_; }
  [[nodiscard]] double work() const override { return samples_ / 1e9; }

  [[nodiscard]] Layout output_layout(const std::string& /*output*/) const override {
    return ct::layout_of(options_.scan);
  }

  [[nodiscard]] Array synthesize(const std::string& /*input*/) const override {
    return ct::make_phantom(options_.grid, settings().integer("seed"));
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    const Subject subject = settings().has("volume") ? Subject::unknown : Subject::phantom;
    return raycast::make_check(options_, inputs.values("volume"), subject,
                               settings().integer("seed"));
  }

  [[nodiscard]] Demands demands(const Projector& projector) const override {
    const Cost cost = projector.cost();
    const auto voxels = static_cast<double>(options_.grid.size.count());
    const auto rays = static_cast<double>(options_.scan.ray_count());
    return {{"compute",
             {{Resource::memory, kFloatBytes * (voxels + rays)},
              {Resource::fma, cost.flops * samples_},
              {Resource::bilinear, cost.bilinear_fetches * samples_},
              {Resource::trilinear, cost.trilinear_fetches * samples_}}},
            {"repack", {{Resource::memory, cost.repack_bytes * voxels}}}};
  }

  Reuse take_new_values(const Inputs& /*inputs*/,
                        std::span<const std::string> /*changed*/) override {
    return {.is_possible = true};
  }

  void solve(Projector& projector, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    projector.load(inputs.view("volume"), clock);
    clock.linear_share([&] {
      outputs.at("projections")->fill([&](std::int64_t first_view, ArrayView<float> views) {
        projector.project(first_view, views, clock);
      });
    });
  }

  [[nodiscard]] KernelSignature kernel_signature() const override {
    return raycast::kernel_signature(options_);
  }

 private:
  std::vector<std::string> warnings_;
  Options options_;
  double samples_ = 0;
};

std::unique_ptr<Problem> pose(const Settings& given, const Inputs& files) {
  const Layout* volume = volume_layout(given, files);
  if (given.has("water") && volume == nullptr) {
    throw bad_input("`water` is for a `volume` in Hounsfield units");
  }
  ct::Geometry geometry = ct::resolve_geometry(given, files, volume);
  if (volume != nullptr && volume->placement) {
    for (ct::View& view : geometry.scan.views) view = in_stored_axes(view, *volume->placement);
  }
  return std::make_unique<RaycastProblem>(given, std::move(geometry));
}

// Each geometry in both samplings.
std::vector<Settings> examples() {
  const Settings odd{{"size", "37x29x23"}, {"detector", "45x33"}, {"projections", "7"}};
  const std::vector<Settings> geometries{
      odd,
      odd.with({{"view", "far"}, {"projections", "8"}, {"size", "24"}, {"detector", "34x18"}}),
      odd.with({{"projections", "10"}, {"voxel", "0.5x0.8x1.7"}, {"offset-u", "3.1"}}),
      odd.with({{"voxel", "0.5x0.8x1.7"}, {"offset-u", "3.1"}, {"offset-v", "-4.3"}}),
      odd.with({{"projections", "6"}, {"offset-u", "0.7"}, {"offset-v", "1.3"}}),
      odd.with({{"sod", "6"}, {"sdd", "556"}, {"voxel", "0.002"}, {"pixel", "0.2"}}),
      odd.with({{"sod", "5"}, {"sdd", "9"}, {"pixel", "0.7"}}),  // all inside, with steep rays
      odd.with({{"beam", "parallel"}, {"projections", "8"}, {"view", "far"}}),
      odd.with({{"size", "31x17x1"}, {"detector", "67x1"}}),
      odd.with({{"size", "1"}, {"detector", "3x2"}, {"projections", "1"}}),
  };
  std::vector<Settings> examples;
  for (const Settings& geometry : geometries) {
    examples.push_back(geometry.with({{"step", "0.3"}}));
    examples.push_back(geometry.with({{"sampling", "slices"}}));
  }
  return examples;
}

}  // namespace

Algorithm algorithm() {
  std::vector<Parameter> parameters = ct::geometry_parameters();
  std::ranges::copy(own_parameters(), std::back_inserter(parameters));
  std::vector<InputSpec> inputs = ct::geometry_inputs();
  inputs.push_back({.name = "volume",
                    .synthesized_from = {"size", "voxel", "seed"},
                    .heeds_geometry = true,
                    .calibrate = calibrate_volume,
                    .calibrated_by = {"water"}});

  return {.name = "raycast",
          .summary = "Radiographs of a volume, by ray casting",
          .parameters = parameters,
          .inputs = inputs,
          .outputs = {"projections"},
          .own_stages = {"repack"},
          .quality_figures = {ct::kPhantomError},
          .work_unit = "Gsamples",
          .variants = job_variants<Projector>(),
          .examples = examples(),
          .benchmark = {{"size", "64"}, {"detector", "128"}, {"projections", "5"}},
          .contract = kernel_contract(),
          .pose = pose};
}

}  // namespace triptych::raycast
