// FDK behind the common interface.
#include "algorithms/fdk/fdk.hpp"

#include "algorithms/ct/reconstruction.hpp"
#include "algorithms/fdk/doubts.hpp"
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
  Options options{.grid = geometry.grid, .detector = geometry.scan.detector};
  options.orbit = within("FDK takes one orbit, and sart any --vectors",
                         [&] { return ct::fit_orbit(geometry.scan); });
  for (const ct::View& view : geometry.scan.views) options.degrees.push_back(ct::degrees_of(view));
  if (settings.text("filter") == "shepp-logan") options.filter = Filter::shepp_logan;
  if (settings.text("filter") == "hann") options.filter = Filter::hann;
  if (settings.text("interpolation") == "nearest") options.interpolation = Interpolation::nearest;
  return options;
}

class FdkProblem final : public ct::ReconstructionProblem<Reconstructor> {
 public:
  explicit FdkProblem(ct::Geometry posed) : ReconstructionProblem(std::move(posed)) {}

  [[nodiscard]] Options options(const Device& /*device*/) const override { return options_; }
  [[nodiscard]] double work() const override { return updates() / 1e9; }
  [[nodiscard]] Demands demands(const Reconstructor& fdk) const override { return fdk.demands(); }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    const std::span<const float> scan = inputs.values("scan");
    return ct::make_volume_check(geometry(), scan, [&](std::span<const std::int64_t> voxels) {
      return reference_voxels(options_, scan, voxels);
    });
  }

  void solve(Reconstructor& fdk, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    fdk.load(inputs.values("scan"));
    outputs.at("volume")->fill([&](std::int64_t first_slice, std::span<float> slices) {
      fdk.reconstruct(first_slice, slices, clock);
    });
  }

 private:
  Options options_ = options_of(geometry());
};

std::unique_ptr<Problem> pose(const Settings& given, const Inputs& files) {
  ct::Geometry geometry = ct::resolve_reconstruction(parameters(), given, files);
  std::ranges::move(doubts_about(options_of(geometry)), std::back_inserter(geometry.warnings));
  return std::make_unique<FdkProblem>(std::move(geometry));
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
  examples.push_back(
      examples.front().with({{"projections", "2"}, {"size", "20x18x34"}, {"detector", "30x64"}}));
  // Rows for each longer FFT in shared memory, and some that are too long for it.
  for (const char* detector : {"129x13", "301x24", "1024x80", "1031x81", "2051x161"})
    examples.push_back(examples.front().with({{"size", "40x31x3"}, {"detector", detector}}));
  return examples;
}

}  // namespace

Algorithm algorithm() {
  return {.name = "fdk",
          .summary = "Cone-beam CT by filtered back-projection",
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
