// FDK behind the common interface.
#include "algorithms/fdk/fdk.hpp"

#include "algorithms/ct/reconstruction.hpp"
#include "algorithms/fdk/problem/requirements.hpp"
#include "algorithms/fdk/reference.hpp"

namespace triptych::fdk {
namespace {

std::vector<Parameter> parameters() {
  constexpr int kDefaultViews = 180;
  return ct::reconstruction_parameters({{.name = "filter",
                                         .type = Parameter::Type::choice,
                                         .help = "The ramp filter's window, from sharp to smooth",
                                         .fallback = "ram-lak",
                                         .choices = {"ram-lak", "shepp-logan", "hann"}},
                                        {.name = "interpolation",
                                         .type = Parameter::Type::choice,
                                         .help = "Between the detector's pixels",
                                         .fallback = "linear",
                                         .choices = {"linear", "nearest"}}},
                                       kDefaultViews);
}

Options options_of(const ct::Geometry& geometry) {
  const Settings& settings = geometry.settings;
  const ct::Scan& scan = geometry.scan;
  Options options{.grid = geometry.grid,
                  .detector = scan.detector,
                  .orbit = ct::orbit_through(scan.views.front()),
                  .degrees = ct::degrees_of(scan)};
  if (settings.has("vectors")) {
    within("FDK takes one orbit, and sart any `vectors`", [&] { require_near_orbit(scan); });
    if (!ct::lies_on(scan, options.orbit)) options.calibrated_views = scan.views;
  }
  if (settings.text("filter") == "shepp-logan") options.filter = Filter::shepp_logan;
  if (settings.text("filter") == "hann") options.filter = Filter::hann;
  if (settings.text("interpolation") == "nearest") options.interpolation = Interpolation::nearest;
  return options;
}

// Continues the rows and columns in which the object leaves the detector.
void allow_for_object(Options& options, const ct::Scan& scan, const Inputs& files) {
  const ct::Shadow shadow = ct::find_shadow(scan, ct::ScanValues::of(files));
  options.beyond_sides = shadow.beyond_sides;
  options.overhang_rows = shadow.leaves_top_or_bottom ? ct::overhang_of(scan) : 0;
}

class FdkProblem final : public ct::ReconstructionProblem<Reconstructor> {
 public:
  FdkProblem(ct::Geometry posed, Options options)
      : ReconstructionProblem(std::move(posed)), options_(std::move(options)) {}

  [[nodiscard]] Options options(const Device& /*device*/) const override { return options_; }
  [[nodiscard]] double work() const override { return count_updates(geometry()) / 1e9; }
  [[nodiscard]] Demands demands(const Reconstructor& fdk) const override { return fdk.demands(); }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    const auto scan = ct::ScanValues::of(inputs);
    return ct::make_volume_check(geometry(), scan, [&](std::span<const std::int64_t> voxels) {
      return reference_voxels(options_, scan, voxels);
    });
  }

  Reuse take_new_values(const Inputs& inputs, std::span<const std::string> /*changed*/) override {
    Options next = options_;
    allow_for_object(next, geometry().scan, inputs);
    return {.is_possible = next.beyond_sides == options_.beyond_sides &&
                           next.overhang_rows == options_.overhang_rows};
  }

  void solve(Reconstructor& fdk, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    fdk.load(ct::ScanValues::of(inputs));
    outputs.at("volume")->fill_in_any_batches(
        [&](std::int64_t first_slice, ArrayView<float> slices) {
          fdk.reconstruct(first_slice, slices, clock);
        });
  }

 private:
  Options options_;
};

std::unique_ptr<Problem> pose(const Settings& given, const Inputs& files) {
  ct::Geometry geometry = ct::resolve_reconstruction(parameters(), given, files);
  Options options = options_of(geometry);
  if (given.has("scan")) {
    allow_for_object(options, geometry.scan, files);
    require_all_lines(options);
    options.is_scan_in_file = ct::ScanValues::of(files).is_in_file();
  }
  if (options.beyond_sides.radius_mm > 0)
    geometry.findings.push_back(describe(options.beyond_sides));
  std::ranges::move(warnings_about(options), std::back_inserter(geometry.warnings));
  return std::make_unique<FdkProblem>(std::move(geometry), std::move(options));
}

// Each geometry with the defaults, and with another filter and interpolation.
std::vector<Settings> examples() {
  std::vector<Settings> examples;
  for (const Settings& geometry : ct::reconstruction_examples()) {
    const std::string filter = examples.size() % 4 == 0 ? "hann" : "shepp-logan";
    examples.push_back(geometry);
    examples.push_back(geometry.with({{"filter", filter}, {"interpolation", "nearest"}}));
  }
  examples.push_back(examples.front().with(
      {{"size", "21x17x40"}, {"detector", "29x67"}, {"memory-limit", "70K"}}));
  // Views with their opposites, in more than one batch.
  examples.push_back(examples.front().with({{"projections", "70"}, {"offset-u", "1.1"}}));
  examples.push_back(examples.front().with({{"projections", "18"}, {"offset-v", "1.3"}}));
  examples.push_back(examples.front().with({{"projections", "12"},
                                            {"size", "21x17x40"},
                                            {"detector", "29x67"},
                                            {"memory-limit", "130K"}}));
  examples.push_back(
      examples.front().with({{"projections", "2"}, {"size", "20x18x34"}, {"detector", "30x64"}}));
  // A detector that sees little more than one half, in slabs.
  examples.push_back(examples.front().with(
      {{"size", "21x17x40"}, {"detector", "29x67"}, {"offset-u", "-6"}, {"memory-limit", "110K"}}));
  // Rows for each longer FFT in shared memory, and some that are too long for it.
  for (const char* detector : {"129x13", "301x24", "1024x80", "1031x81", "2051x161"})
    examples.push_back(examples.front().with({{"size", "40x31x3"}, {"detector", detector}}));
  return examples;
}

}  // namespace

Algorithm algorithm() {
  return {.name = "fdk",
          .summary = "CT by filtered back-projection",
          .parameters = parameters(),
          .inputs = ct::reconstruction_inputs(),
          .outputs = {"volume"},
          .own_stages = {kFilterStage, backproject::kStage},
          .quality_figures = {ct::kPhantomError},
          .work_unit = "Gupdates",
          .variants = job_variants<Reconstructor>(),
          .examples = examples(),
          .benchmark = {{"size", "64"}, {"detector", "128"}, {"projections", "33"}},
          .pose = pose};
}

}  // namespace triptych::fdk
