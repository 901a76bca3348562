#include "algorithms/morphon/filters.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace triptych::morphon {
namespace {

using std::numbers::pi;
using Taps = std::vector<std::complex<double>>;

constexpr int kFrequencies = 33;
constexpr int kTaps = 9;
constexpr double kCentreFrequency = pi / 2;
constexpr double kOctaves = 2;

// From the middle of a square or cube with that side.
Vec3d place_of(int index, int side, int dimensions) {
  const int middle = side / 2;
  const int z = dimensions == 3 ? index / side / side - middle : 0;
  return Vec3<int>{index % side - middle, index / side % side - middle, z}.as<double>();
}

// Log-normal along the radius, and tapered to 0 at π.
double response(const Vec3d& frequency, const Vec3d& direction) {
  const double radius = length(frequency);
  if (radius == 0) return 0;
  const double octaves = std::log(radius / kCentreFrequency) / kOctaves;
  const double band = std::exp(-4 * octaves * octaves / std::numbers::ln2);
  const double taper = std::sin(pi / 2 * std::clamp(2 * (1 - radius / pi), 0.0, 1.0));
  const double cosine = std::max(dot(direction, frequency) / radius, 0.0);
  return band * taper * taper * cosine * cosine;
}

// The inverse DFT along the fastest axis, which keeps the middle taps and makes that axis the
// slowest. Done once for each axis, it leaves them in their order.
Taps transform_rows(const Taps& rows) {
  constexpr int kMiddleTap = kTaps / 2;
  constexpr int kMiddleFrequency = kFrequencies / 2;
  const std::size_t count = rows.size() / kFrequencies;
  Taps turned(count * kTaps);
  for (int tap = 0; tap < kTaps; ++tap) {
    for (int k = 0; k < kFrequencies; ++k) {
      const auto wave =
          std::polar(1.0, 2 * pi * (k - kMiddleFrequency) * (tap - kMiddleTap) / kFrequencies);
      for (std::size_t row = 0; row < count; ++row) {
        turned[tap * count + row] += wave * rows[row * kFrequencies + k];
      }
    }
  }
  return turned;
}

double window(const Vec3d& offset) {
  return std::cos(pi * offset.x / 10) * std::cos(pi * offset.y / 10) * std::cos(pi * offset.z / 10);
}

// `pattern` is a constant or a ramp.
template <class Pattern>
void remove_response(Taps& taps, int dimensions, const Pattern& pattern) {
  std::complex<double> found;
  double unit = 0;
  for (int tap = 0; tap < std::ssize(taps); ++tap) {
    const Vec3d offset = offset_of_tap(tap, dimensions);
    found += taps[tap] * pattern(offset);
    unit += window(offset) * pattern(offset) * pattern(offset);
  }
  for (int tap = 0; tap < std::ssize(taps); ++tap) {
    const Vec3d offset = offset_of_tap(tap, dimensions);
    taps[tap] -= window(offset) * pattern(offset) * found / unit;
  }
}

Quadrature design(Vec3d direction, int dimensions) {
  direction = 1 / length(direction) * direction;
  Taps taps(std::lround(std::pow(kFrequencies, dimensions)));
  for (int i = 0; i < std::ssize(taps); ++i) {
    taps[i] = response(2 * pi / kFrequencies * place_of(i, kFrequencies, dimensions), direction);
  }
  for (int axis = 0; axis < dimensions; ++axis) taps = transform_rows(taps);
  for (int tap = 0; tap < std::ssize(taps); ++tap)
    taps[tap] *= window(offset_of_tap(tap, dimensions));

  remove_response(taps, dimensions, [](const Vec3d&) { return 1.0; });
  for (int axis = 0; axis < dimensions; ++axis) {
    remove_response(taps, dimensions, [axis](const Vec3d& offset) { return offset[axis]; });
  }
  std::complex<double> gain;
  for (int tap = 0; tap < std::ssize(taps); ++tap) {
    gain += taps[tap] *
            std::polar(1.0, -kCentreFrequency * dot(direction, offset_of_tap(tap, dimensions)));
  }
  for (std::complex<double>& tap : taps) tap /= std::abs(gain);
  return {direction, taps};
}

std::vector<Quadrature> design_all(const std::vector<Vec3d>& directions, int dimensions) {
  std::vector<Quadrature> filters;
  for (const Vec3d& direction : directions) filters.push_back(design(direction, dimensions));
  return filters;
}

}  // namespace

const std::vector<Quadrature>& quadrature_filters(int dimensions) {
  if (dimensions == 2) {
    static const auto flat = design_all({{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {-1, 1, 0}}, 2);
    return flat;
  }
  // To the vertices of an icosahedron.
  const double p = std::numbers::phi;
  static const auto deep =
      design_all({{p, 1, 0}, {p, -1, 0}, {0, p, 1}, {0, p, -1}, {1, 0, p}, {-1, 0, p}}, 3);
  return deep;
}

Vec3d offset_of_tap(int tap, int dimensions) {
  return place_of(tap, kTaps, dimensions);
}

std::vector<double> gaussian(double sigma) {
  const auto radius = static_cast<int>(std::ceil(3 * sigma));
  std::vector<double> weights;
  for (int offset = -radius; offset <= radius; ++offset) {
    weights.push_back(std::exp(-offset * offset / (2 * sigma * sigma)));
  }
  const double sum = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace triptych::morphon
