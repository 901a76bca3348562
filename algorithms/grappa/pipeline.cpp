#include <fmt/core.h>

#include "algorithms/grappa/grappa.hpp"
#include "algorithms/grappa/patterns.hpp"

namespace triptych::grappa {

Reconstructor::Reconstructor(const Options& options) : options_(options) {
  require_valid(options);
}

void Reconstructor::reconstruct(const Sampling& sampling, const Data& data, StageClock& clock) {
  const Extent size = options_.size;
  if (std::ssize(data.kspace) != 2 * size.count() || data.filled.size() != data.kspace.size() ||
      std::ssize(data.calibration) != 2 * (options_.samples() - size.count()) ||
      std::ssize(data.image) != size.x * size.y) {
    throw bad_input(fmt::format("this reconstructor takes slices of {}x{} in {} coils", size.x,
                                size.y, size.z));
  }
  std::vector<std::vector<Plan>> plans_by_pattern;
  for (const Pattern& pattern : find_patterns(options_, sampling))
    plans_by_pattern.push_back(make_plans(options_, sampling, pattern));
  clock.upload([&] { upload(data, sampling.kept); });
  clock.compute([&] {
    for (const std::vector<Plan>& plans : plans_by_pattern) {
      clock.part(stages::kCalibrate, [&] { calibrate(plans.front()); });
      clock.part(stages::kApply, [&] {
        for (const Plan& plan : plans) apply(plan);
      });
    }
    clock.part(stages::kImage, [&] { make_image(); });
  });
  clock.download([&] { download(data); });
}

}  // namespace triptych::grappa
