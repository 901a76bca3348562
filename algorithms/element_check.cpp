#include "algorithms/element_check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "algorithms/random.hpp"

namespace triptych {
namespace {

constexpr std::int64_t kMaxInFull = 32768;
constexpr std::int64_t kSampled = 8192;
constexpr std::int64_t kPerEdge = 128;

// A stratified random sample of the output, plus elements on the images' edges.
std::vector<std::int64_t> choose_elements(const Extent& images, std::uint64_t seed) {
  const std::int64_t total = images.count();
  std::vector<std::int64_t> chosen;
  if (total <= kMaxInFull) {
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

ElementCheck::BatchReference one_by_one(const ElementCheck::Reference& reference) {
  return [&reference](std::span<const std::int64_t> elements) {
    std::vector<ElementCheck::Bounds> bounds(elements.size());
#pragma omp parallel for schedule(dynamic, 64)
    for (std::size_t i = 0; i < elements.size(); ++i) {
      const double right = reference(elements[i]);
      bounds[i] = {right, right};
    }
    return bounds;
  };
}

}  // namespace

ElementCheck::ElementCheck(const Extent& images, std::uint64_t seed, const Reference& reference,
                           double min_scale)
    : ElementCheck(images, seed, one_by_one(reference), min_scale) {}

ElementCheck::ElementCheck(const Extent& images, std::uint64_t seed,
                           const BatchReference& reference, double min_scale)
    : elements_(choose_elements(images, seed)),
      expected_(reference(elements_)),
      seen_(elements_.size(), NAN),
      total_(images.count()),
      scale_(min_scale) {
  for (const Bounds& right : expected_) scale_ = std::max({scale_, right.low, -right.high});
}

void ElementCheck::score_against(const Truth& truth, const std::string& figure) {
  truths_.resize(elements_.size());
  std::ranges::transform(elements_, truths_.begin(), truth);
  figure_ = figure;
}

void ElementCheck::inspect(const std::string& output, std::int64_t offset,
                           std::span<const float> values) {
  output_ = output;
  auto element = std::ranges::lower_bound(elements_, offset);
  for (; element != elements_.end() && *element < offset + std::ssize(values); ++element) {
    seen_[element - elements_.begin()] = values[*element - offset];
  }
}

Assessment ElementCheck::conclude() {
  Assessment assessment{.error = error(), .quality = quality()};
  concluded_ = seen_;
  std::ranges::fill(seen_, NAN);
  return assessment;
}

std::map<std::string, double> ElementCheck::quality() const {
  double residual = 0;
  double signal = 0;
  for (std::size_t i = 0; i < truths_.size(); ++i) {
    const std::optional<double>& truth = truths_[i];
    if (!truth) continue;
    residual += std::pow(seen_[i] - *truth, 2);
    signal += std::pow(*truth, 2);
  }
  if (signal == 0) return {};
  return {{figure_, std::sqrt(residual / signal)}};
}

double ElementCheck::difference_at(std::size_t sample, float value) const {
  if (!std::isfinite(value)) return std::numeric_limits<double>::infinity();
  return std::max({0.0, expected_[sample].low - value, value - expected_[sample].high});
}

double ElementCheck::error() const {
  double worst = 0;
  for (std::size_t i = 0; i < seen_.size(); ++i)
    worst = std::max(worst, difference_at(i, seen_[i]));
  return worst == 0 ? 0 : worst / scale_;
}

Mismatches ElementCheck::mismatches(double tolerance) const {
  Mismatches found{.output = output_, .checked = std::ssize(concluded_)};
  for (std::size_t i = 0; i < concluded_.size(); ++i) {
    const double difference = difference_at(i, concluded_[i]);
    if (difference <= tolerance * scale_) continue;
    found.add({elements_[i], concluded_[i], std::midpoint(expected_[i].low, expected_[i].high),
               difference});
  }
  return found;
}

std::vector<double> ElementCheck::right_values(const std::string& /*output*/) const {
  if (total_ > kMaxInFull) return {};
  std::vector<double> values;
  for (const Bounds& right : expected_) values.push_back(std::midpoint(right.low, right.high));
  return values;
}

std::int64_t first_not_finite(std::span<const float> values) {
  const std::int64_t count = std::ssize(values);
  int any = 0;
#pragma omp parallel for simd reduction(| : any) if (parallel : count > kMebibyte)
  for (std::int64_t i = 0; i < count; ++i) any |= static_cast<int>(!std::isfinite(values[i]));
  if (any == 0) return count;
  return std::ranges::find_if(values, [](float v) { return !std::isfinite(v); }) - values.begin();
}

float largest_magnitude(std::span<const float> values) {
  float largest = 0;
#pragma omp parallel for simd reduction(max : largest)
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    largest = std::max(largest, std::abs(values[i]));
  }
  return largest;
}

}  // namespace triptych
