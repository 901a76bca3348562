#include "algorithms/element_check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "algorithms/random.hpp"

namespace triptych {
namespace {

constexpr std::int64_t kMostInFull = 32768;
constexpr std::int64_t kSampled = 8192;
constexpr std::int64_t kPerEdge = 128;

// One from each equal share of the output, and then those on the edges.
std::vector<std::int64_t> choose_elements(const Extent& images, std::uint64_t seed) {
  const std::int64_t total = images.count();
  std::vector<std::int64_t> chosen;
  if (total <= kMostInFull) {
    chosen.resize(total);
    std::iota(chosen.begin(), chosen.end(), 0);
    return chosen;
  }
  const std::int64_t share = ceil_div(total, kSampled);
  for (std::int64_t first = 0; first < total; first += share) {
    chosen.push_back(first + random_index(seed, chosen.size(), std::min(share, total - first)));
  }
  const std::int64_t pixels = images.x * images.y;
  for (std::int64_t i = 0; i < kPerEdge; ++i) {
    const std::int64_t element = random_index(seed, chosen.size(), total);
    const std::int64_t first_column = element - element % images.x;
    const std::int64_t first_row = element - element % pixels + element % images.x;
    chosen.insert(chosen.end(), {first_column, first_column + images.x - 1, first_row,
                                 first_row + pixels - images.x});
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace

ElementCheck::ElementCheck(const Extent& images, std::uint64_t seed, const Reference& reference,
                           double least_scale)
    : elements_(choose_elements(images, seed)),
      expected_(elements_.size()),
      seen_(elements_.size(), NAN),
      scale_(least_scale) {
#pragma omp parallel for schedule(dynamic, 64)
  for (std::size_t i = 0; i < elements_.size(); ++i) expected_[i] = reference(elements_[i]);
  for (const double value : expected_) scale_ = std::max(scale_, std::abs(value));
}

void ElementCheck::inspect(const std::string& /*output*/, std::int64_t offset,
                           std::span<const float> values) {
  auto element = std::ranges::lower_bound(elements_, offset);
  for (; element != elements_.end() && *element < offset + std::ssize(values); ++element) {
    seen_[element - elements_.begin()] = values[*element - offset];
  }
}

Assessment ElementCheck::conclude() {
  Assessment assessment{.error = error(), .quality = quality(seen_)};
  std::ranges::fill(seen_, NAN);
  return assessment;
}

std::map<std::string, double> ElementCheck::quality(std::span<const float> /*seen*/) const {
  return {};
}

double ElementCheck::error() const {
  double worst = 0;
  for (std::size_t i = 0; i < seen_.size(); ++i) {
    if (!std::isfinite(seen_[i])) return std::numeric_limits<double>::infinity();
    worst = std::max(worst, std::abs(seen_[i] - expected_[i]));
  }
  return worst == 0 ? 0 : worst / scale_;
}

}  // namespace triptych
