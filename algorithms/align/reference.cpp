#include "algorithms/align/reference.hpp"

#include <algorithm>
#include <numeric>

#include "backends/cpu/between.hpp"

namespace triptych::align {
namespace {

template <class Function>
double weighted_sum(const PolarImage& polar, const Function& function) {
  double sum = 0;
  double radius = 0;
  for (const std::vector<double>& ring : polar) {
    ++radius;
    for (const double value : ring) sum += radius * function(value);
  }
  return sum;
}

void normalise(PolarImage& polar) {
  const double first = polar.front().front();
  const double mean = first + weighted_sum(polar, [&](double value) { return value - first; }) /
                                  weighted_sum(polar, [](double) { return 1; });
  const double norm =
      std::sqrt(weighted_sum(polar, [&](double value) { return (value - mean) * (value - mean); }));
  for (std::vector<double>& ring : polar) {
    for (double& value : ring) value = norm > 0 ? (value - mean) / norm : 0;
  }
}

}  // namespace

double value_at(std::span<const float> image, const Extent& size, Point at) {
  const Point centre = centre_pixel(size);
  const cpu::Between<double> x(centre.x + at.x + 0.5, size.x);
  const cpu::Between<double> y(centre.y + at.y + 0.5, size.y);
  const auto in_row = [&](std::int64_t row) {
    return x.blend(image[row * size.x + x.low], image[row * size.x + x.high]);
  };
  return y.blend(in_row(y.low), in_row(y.high));
}

PolarImage polar_image(const Search& search, std::span<const float> image, Point centre) {
  PolarImage polar(search.rings, std::vector<double>(search.ring_samples));
  for (int sample = 0; sample < search.ring_samples; ++sample) {
    const Point direction = search.direction(sample);
    for (int radius = 1; radius <= search.rings; ++radius) {
      const Point at{centre.x + radius * direction.x, centre.y + radius * direction.y};
      polar[radius - 1][sample] = value_at(image, search.image, at);
    }
  }
  normalise(polar);
  return polar;
}

std::vector<double> scores_by_turn(const PolarImage& particle, const PolarImage& reference,
                                   bool mirror) {
  const std::size_t samples = reference.front().size();
  std::vector<double> scores(samples);
  std::vector<double> twice_round(2 * samples);
  for (std::size_t ring = 0; ring < reference.size(); ++ring) {
    for (std::size_t i = 0; i < 2 * samples; ++i) {
      twice_round[i] = particle[ring][(mirror ? 2 * samples - i : i) % samples];
    }
    const auto weight = static_cast<double>(ring + 1);
    const std::vector<double>& fixed = reference[ring];
    for (std::size_t turn = 0; turn < samples; ++turn) {
      scores[turn] +=
          weight * std::transform_reduce(fixed.begin(), fixed.end(), &twice_round[turn], 0.0);
    }
  }
  return scores;
}

}  // namespace triptych::align
