#include "algorithms/grappa/options.hpp"

#include <fmt/core.h>

#include "backends/error.hpp"

namespace triptych::grappa {
namespace {

void require_valid(const Extent& size) {
  if (size.z < 2 || size.z > kMaxCoils) {
    throw bad_input(fmt::format("GRAPPA takes from 2 to {} coils, and [coil][ky][kx] has {}",
                                kMaxCoils, size.z));
  }
  if (Extent{2, 2}.fits_in(size) && size.fits_in({kMaxSide, kMaxSide, kMaxCoils}) &&
      size.count() <= kMaxSamples)
    return;
  throw bad_input(fmt::format(
      "a slice has sides from 2 to {} and at most {} samples, and this is {}x{} in {} coils",
      kMaxSide, kMaxSamples, size.x, size.y, size.z));
}

}  // namespace

void require_valid_kernel(const Extent& kernel) {
  if (kernel.y > kMaxKernelSide)
    throw bad_input(fmt::format("`kernel` has at most {} lines", kMaxKernelSide));
  if (kernel.x % 2 == 1 && kernel.y % 2 == 0 && kernel.y > 0) return;
  throw bad_input("`kernel` is an odd number of readout points by an even number of lines, as 5x4");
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
  if (options.sources() > kMaxSources) {
    throw bad_input(fmt::format("this `kernel` has {} sources in {} coils, and the most is {}",
                                options.sources(), options.size.z, kMaxSources));
  }
  if (options.most_acceleration < 2 || options.most_acceleration > kMaxAcceleration) {
    throw bad_input(fmt::format("lines are {} apart, and GRAPPA takes from 2 to {}",
                                options.most_acceleration, kMaxAcceleration));
  }
  if (options.regularization >= kMinRegularization) return;
  throw bad_input(fmt::format("`regularization` is at least {}", kMinRegularization));
}

}  // namespace triptych::grappa
