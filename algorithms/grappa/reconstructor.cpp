#include <fmt/core.h>

#include "algorithms/grappa/grappa.hpp"

namespace triptych::grappa {

Reconstructor::Reconstructor(const Options& options) : options_(options) {
  require_valid(options);
}

Vec3<int> Reconstructor::sides() const {
  const Extent size = options_.size;
  return Vec3<std::int64_t>{size.x, size.y, size.z}.as<int>();
}

void Reconstructor::reconstruct(const Sampling& sampling, const Data& data, StageClock& clock) {
  const Extent size = options_.size;
  if (std::ssize(data.kspace) != 2 * size.count() || data.filled.size() != data.kspace.size() ||
      std::ssize(data.calibration) != 2 * (options_.samples() - size.count()) ||
      std::ssize(data.image) != size.x * size.y) {
    throw bad_input(fmt::format("this reconstructor takes slices of {}x{} in {} coils", size.x,
                                size.y, size.z));
  }
  const Plan plan = make_plan(options_, sampling);
  clock.upload([&] { upload(data, sampling.kept); });
  clock.compute([&] {
    clock.part(stages::kCalibrate, [&] {
      if (plan.targets() > 0) calibrate(plan);
    });
    clock.part(stages::kApply, [&] {
      if (plan.targets() > 0) apply(plan);
    });
    clock.part(stages::kImage, [&] { make_image(); });
  });
  clock.download([&] { download(data); });
}

}  // namespace triptych::grappa
