#include "algorithms/raycast/check.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/ct/phantom.hpp"
#include "algorithms/element_check.hpp"
#include "algorithms/raycast/reference.hpp"

namespace triptych::raycast {
namespace {

float largest_magnitude(std::span<const float> values) {
  float largest = 0;
#pragma omp parallel for simd reduction(max : largest)
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    largest = std::max(largest, std::abs(values[i]));
  }
  return largest;
}

class RayCheck final : public ElementCheck {
 public:
  RayCheck(const Options& options, std::span<const float> volume, Subject subject,
           std::uint64_t seed)
      : ElementCheck(
            {options.scan.detector.x, options.scan.detector.y, std::ssize(options.scan.views)},
            seed,
            [&](std::int64_t ray) {
              return reference_integral(options, volume, options.scan.ray(ray));
            },
            largest_magnitude(volume) * smallest(options.grid.voxel_mm)) {
    if (subject != Subject::phantom) return;
    for (const std::int64_t ray : elements()) {
      exact_.push_back(ct::phantom_integral(options.grid, options.scan.ray(ray)));
    }
  }

 private:
  [[nodiscard]] std::map<std::string, double> quality(std::span<const float> seen) const override {
    double residual = 0;
    double signal = 0;
    for (std::size_t i = 0; i < exact_.size(); ++i) {
      residual += std::pow(seen[i] - exact_[i], 2);
      signal += std::pow(exact_[i], 2);
    }
    if (signal == 0) return {};
    return {{kPhantomError, std::sqrt(residual / signal)}};
  }

  std::vector<double> exact_;  // empty without a ground truth
};

}  // namespace

std::unique_ptr<Check> make_check(const Options& options, std::span<const float> volume,
                                  Subject subject, std::uint64_t seed) {
  return std::make_unique<RayCheck>(options, volume, subject, seed);
}

}  // namespace triptych::raycast
