#include <fmt/core.h>

#include "algorithms/common/steps.hpp"
#include "algorithms/morphon/morphon.hpp"

namespace triptych::morphon {
namespace {

// The multiply-adds per pixel in the step's convolution.
double multiply_adds(const Step& step, const Options& options) {
  const int parts = 2 * filter_count(options.dimensions());
  const int taps = tap_count(options.method, options.dimensions());
  const auto count = [&]<class Kernel>(Kernel) -> double {
    if (kernels::IsPlainFilter<Kernel>) return parts * taps;
    if (std::is_base_of_v<kernels::AfterFilter, Kernel>) return parts * (taps + 1) / 2.0;
    const bool blurs =
        std::is_same_v<Kernel, kernels::Blur> || std::is_base_of_v<kernels::AfterBlur, Kernel>;
    const int axes = 1 + step.shape.in_plane;
    return blurs ? axes * step.shape.channels * (2 * step.shape.radius + 1) : 0;
  };
  return std::visit(count, step.kernel);
}

}  // namespace

void require_valid(const Options& options) {
  if (!Extent{}.fits_in(options.size)) throw bad_input("an image has at least one pixel");
  if (!options.size.fits_in({kMaxSide, kMaxSide, kMaxSide}) || options.size.count() > kMaxPixels) {
    throw bad_input(
        fmt::format("images of {} are too large: the most is {} along a side, and as many "
                    "pixels as 512x512x512",
                    to_string(options.size), kMaxSide));
  }
  if (!(smallest(options.spacing) > 0)) throw bad_input("a pixel's sides are more than 0");
  if (options.levels < 1 || options.levels > options.most_levels()) {
    throw bad_input(fmt::format("this image has from 1 to {} levels", options.most_levels()));
  }
  if (options.iterations < 1 || options.iterations > kMaxIterations) {
    throw bad_input(fmt::format("a level has from 1 to {} iterations", kMaxIterations));
  }
  for (const double sigma : {options.tensor_sigma, options.equations_sigma, options.field_sigma}) {
    if (sigma >= kMinSigma && sigma <= kMaxSigma) continue;
    throw bad_input(fmt::format("a sigma is from {} to {}", kMinSigma, kMaxSigma));
  }
}

Registrar::Registrar(const Options& options, Style style) : options_(options), style_(style) {
  require_valid(options);
  schedule_ = make_schedule(options, style);
}

void Registrar::register_pair(ArrayView<const float> fixed, ArrayView<const float> moving,
                              ArrayView<float> field, StageClock& clock) {
  const std::size_t pixels = options_.size.count();
  if (fixed.size() != pixels || moving.size() != pixels || field.size() != pixels * dimensions()) {
    throw bad_input(fmt::format("this registrar takes two images of {}, and a field of {} values",
                                to_string(options_.size), pixels * dimensions()));
  }
  clock.upload([&] {
    upload(Store::given_fixed, fixed);
    upload(Store::given_moving, moving);
  });
  clock.compute([&] { run_all(clock); });
  clock.download([&] { download(schedule_.steps.back().target, field); });
}

void Registrar::load_masks(ArrayView<const float> masks, StageClock& clock) {
  if (!options_.masked || std::ssize(masks) != 2 * options_.size.count()) {
    throw bad_input("a masked registrar takes two masks of " + to_string(options_.size));
  }
  clock.upload([&] { upload(Store::masks, masks); });
}

// A stage with no steps, such as upsampling with a single level, is recorded with zero time.
void Registrar::run_all(StageClock& clock) {
  const std::vector<Step>& steps = schedule_.steps;
  if (style_ != Style::unfused) {
    for (std::size_t step = 0; step < steps.size(); ++step) {
      clock.throw_if_cancelled();
      run(step);
    }
    return;
  }
  for (const char* stage : stages::kAll) clock.part(stage, [] {});
  run_by_stage(steps, clock, [&](const Step& step) { run(&step - steps.data()); });
}

Frame Registrar::frame_of(const Step& step, const std::function<float*(Store)>& start) {
  const Shape& shape = step.shape;
  return {shape,
          start(step.source) + shape.source_offset,
          start(step.target) + shape.target_offset,
          start(Store::moving) + shape.moving_offset,
          start(Store::responses),
          start(Store::tensor),
          start(Store::field),
          start(Store::tables)};
}

// Only the convolutions are counted. A blur reads and writes each of its channels once.
Demands Registrar::demands() const {
  Demands demands;
  for (const Step& step : schedule_.steps) {
    const double pixels = step.shape.grid.count();
    const double terms = pixels * multiply_adds(step, options_);
    if (terms == 0) continue;
    for (const char* stage : {"compute", step.stage}) {
      demands[stage][Resource::fma] += 2 * terms;
      demands[stage][Resource::memory] += 2 * kFloatBytes * pixels * step.shape.channels;
    }
  }
  return demands;
}

}  // namespace triptych::morphon
