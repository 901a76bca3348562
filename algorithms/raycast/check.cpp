#include "algorithms/raycast/check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "algorithms/ct/phantom.hpp"
#include "algorithms/random.hpp"
#include "algorithms/raycast/reference.hpp"

namespace triptych::raycast {
namespace {

constexpr std::int64_t kMostRaysInFull = 32768;
constexpr std::int64_t kSampledRays = 8192;
constexpr std::int64_t kRaysPerEdge = 128;

// One ray from each equal share of the scan, and more along the detector's edges, where kernels
// tend to go wrong. In rising order.
std::vector<std::int64_t> choose_rays(const ct::Scan& scan, std::uint64_t seed) {
  const std::int64_t total = scan.ray_count();
  std::vector<std::int64_t> rays;
  if (total <= kMostRaysInFull) {
    rays.resize(total);
    std::iota(rays.begin(), rays.end(), 0);
    return rays;
  }
  const std::int64_t share = ceil_div(total, kSampledRays);
  for (std::int64_t first = 0; first < total; first += share) {
    rays.push_back(first + random_index(seed, rays.size(), std::min(share, total - first)));
  }
  const Extent detector = scan.detector;
  for (std::int64_t i = 0; i < kRaysPerEdge; ++i) {
    const std::int64_t ray = random_index(seed, rays.size(), total);
    const std::int64_t first_column = ray - ray % detector.x;
    const std::int64_t first_row = ray - ray % detector.count() + ray % detector.x;
    rays.insert(rays.end(), {first_column, first_column + detector.x - 1, first_row,
                             first_row + detector.count() - detector.x});
  }
  std::ranges::sort(rays);
  return rays;
}

float largest_magnitude(std::span<const float> values) {
  float largest = 0;
#pragma omp parallel for simd reduction(max : largest)
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    largest = std::max(largest, std::abs(values[i]));
  }
  return largest;
}

class RayCheck final : public Check {
 public:
  RayCheck(const Options& options, std::span<const float> volume, Subject subject,
           std::uint64_t seed)
      : rays_(choose_rays(options.scan, seed)),
        expected_(rays_.size()),
        exact_(subject == Subject::phantom ? rays_.size() : 0),
        seen_(rays_.size(), NAN),
        scale_(largest_magnitude(volume) * smallest(options.grid.voxel_mm)) {
#pragma omp parallel for schedule(dynamic, 64)
    for (std::size_t i = 0; i < rays_.size(); ++i) {
      const ct::Segment ray = options.scan.ray(rays_[i]);
      expected_[i] = reference_integral(options, volume, ray);
      if (!exact_.empty()) exact_[i] = ct::phantom_integral(options.grid, ray);
    }
    for (const double value : expected_) scale_ = std::max(scale_, std::abs(value));
  }

  void inspect(const std::string& /*output*/, std::int64_t offset,
               std::span<const float> values) override {
    auto ray = std::ranges::lower_bound(rays_, offset);
    for (; ray != rays_.end() && *ray < offset + std::ssize(values); ++ray) {
      seen_[ray - rays_.begin()] = values[*ray - offset];
    }
  }

  Assessment conclude() override {
    Assessment assessment{.error = error(), .quality = quality()};
    std::ranges::fill(seen_, NAN);
    return assessment;
  }

 private:
  [[nodiscard]] double error() const {
    double worst = 0;
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      if (!std::isfinite(seen_[i])) return std::numeric_limits<double>::infinity();
      worst = std::max(worst, std::abs(seen_[i] - expected_[i]));
    }
    return worst == 0 ? 0 : worst / scale_;
  }

  [[nodiscard]] std::map<std::string, double> quality() const {
    double residual = 0;
    double signal = 0;
    for (std::size_t i = 0; i < exact_.size(); ++i) {
      residual += std::pow(seen_[i] - exact_[i], 2);
      signal += std::pow(exact_[i], 2);
    }
    if (signal == 0) return {};
    return {{kPhantomError, std::sqrt(residual / signal)}};
  }

  std::vector<std::int64_t> rays_;
  std::vector<double> expected_;
  std::vector<double> exact_;  // empty without a ground truth
  std::vector<float> seen_;
  double scale_;
};

}  // namespace

std::unique_ptr<Check> make_check(const Options& options, std::span<const float> volume,
                                  Subject subject, std::uint64_t seed) {
  return std::make_unique<RayCheck>(options, volume, subject, seed);
}

}  // namespace triptych::raycast
