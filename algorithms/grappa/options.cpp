#include "algorithms/grappa/options.hpp"

#include <fmt/core.h>

#include "algorithms/text.hpp"
#include "backends/error.hpp"

namespace triptych::grappa {
namespace {

void require_valid(const Extent& size) {
  if (size.z < 2 || size.z > kMostCoils) {
    throw bad_input(fmt::format("GRAPPA takes from 2 to {} coils, and [coil][ky][kx] has {}",
                                kMostCoils, size.z));
  }
  if (Extent{2, 2}.fits_in(size) && size.fits_in({kLongestSide, kLongestSide, kMostCoils}) &&
      size.count() <= kMostSamples)
    return;
  throw bad_input(fmt::format(
      "a slice has sides from 2 to {} and at most {} samples, and this is {}x{} in {} coils",
      kLongestSide, kMostSamples, size.x, size.y, size.z));
}

Window window_on(const Extent& size, Axis axis) {
  const auto width = static_cast<int>(size.x);
  const auto height = static_cast<int>(size.y);
  if (axis == Axis::y) return {0, width * height, width, 1, height, width};
  return {0, width * height, 1, width, width, height};
}

void require_fits(const Plan& plan) {
  if (plan.block.lines == 1) {
    throw bad_input(
        "it has no calibration block, as no two neighbouring lines were acquired; give one with "
        "--calibration");
  }
  if (plan.fit_lines() > 0 && plan.fit_points() > 0) return;
  const int needed = plan.block.lines - plan.fit_lines() + 1;
  throw bad_input(
      fmt::format("a calibration block of {} lines of {} is too small: at R = {}, a kernel of "
                  "{}x{} spans {} lines; give a smaller --kernel or a larger --calibration",
                  plan.block.lines, counted(std::max(plan.block.points, 0), "point"),
                  plan.acceleration, plan.kernel_points, plan.kernel_lines, needed));
}

}  // namespace

void require_valid_kernel(const Extent& kernel) {
  if (kernel.x % 2 == 1 && kernel.y % 2 == 0 && kernel.y > 0) return;
  throw bad_input("--kernel is an odd number of readout points by an even number of lines, as 5x4");
}

void require_valid(const Options& options) {
  require_valid(options.size);
  if (options.calibration) {
    require_valid(*options.calibration);
    if (options.calibration->z != options.size.z) {
      throw bad_input(fmt::format("it has {} coils, and the calibration block {}", options.size.z,
                                  options.calibration->z));
    }
  }
  require_valid_kernel(options.kernel);
  if (options.sources() > kMostSources) {
    throw bad_input(fmt::format("this --kernel has {} sources in {} coils, and the most is {}",
                                options.sources(), options.size.z, kMostSources));
  }
  if (options.most_acceleration < 2 || options.most_acceleration > kMostAcceleration) {
    throw bad_input(fmt::format("lines are {} apart, and GRAPPA takes from 2 to {}",
                                options.most_acceleration, kMostAcceleration));
  }
  if (options.regularization >= kLeastRegularization) return;
  throw bad_input(fmt::format("--regularization is at least {}", kLeastRegularization));
}

Plan make_plan(const Options& options, const Sampling& sampling) {
  Plan plan{.slice = window_on(options.size, sampling.axis),
            .block = window_on(options.calibration.value_or(options.size), sampling.axis),
            .coils = static_cast<int>(options.size.z),
            .kernel_points = static_cast<int>(options.kernel.x),
            .kernel_lines = static_cast<int>(options.kernel.y),
            .acceleration = sampling.acceleration,
            .first_line = sampling.offset == 0 ? 0 : sampling.offset - sampling.acceleration};
  if (plan.acceleration > options.most_acceleration ||
      std::ssize(sampling.kept) != plan.slice.lines) {
    throw bad_input("this sampling does not go with these options");
  }
  if (options.calibration) plan.block.start = static_cast<int>(options.size.count());
  plan.block.start = plan.block.index(0, sampling.block.lines.first, sampling.block.points.first);
  plan.block.lines = sampling.block.lines.count();
  plan.block.points = sampling.block.points.count();
  if (plan.acceleration > 1) require_fits(plan);
  return plan;
}

}  // namespace triptych::grappa
