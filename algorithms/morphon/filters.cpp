#include "algorithms/morphon/filters.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace triptych::morphon {
namespace {

using std::numbers::pi;
using Taps = std::vector<std::complex<double>>;

constexpr int kFrequencies = 33;
constexpr int kTaps = 2 * reach_of(Method::slides) + 1;
constexpr double kCentreFrequency = pi / 2;
constexpr double kOctaves = 2;
constexpr double kGaborSigma = 0.8;

// A tap's offset from the middle of a square or cube with that side.
Vec3d offset_of_tap(int index, int side, int dimensions) {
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
// slowest. Done once for each axis, it restores the axes' order.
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

Taps log_normal(const Vec3d& direction, int dimensions) {
  Taps taps(std::lround(std::pow(kFrequencies, dimensions)));
  for (int i = 0; i < std::ssize(taps); ++i) {
    taps[i] =
        response(2 * pi / kFrequencies * offset_of_tap(i, kFrequencies, dimensions), direction);
  }
  for (int axis = 0; axis < dimensions; ++axis) taps = transform_rows(taps);
  return taps;
}

std::complex<double> wave(const Vec3d& direction, const Vec3d& offset) {
  return std::polar(1.0, kCentreFrequency * dot(direction, offset));
}

double window(Method method, const Vec3d& offset) {
  if (method == Method::compact)
    return std::exp(-dot(offset, offset) / (2 * kGaborSigma * kGaborSigma));
  return std::cos(pi * offset.x / 10) * std::cos(pi * offset.y / 10) * std::cos(pi * offset.z / 10);
}

Quadrature windowed(Method method, const Vec3d& direction, int dimensions) {
  Quadrature filter{direction};
  const Taps ideal = method == Method::slides ? log_normal(direction, dimensions) : Taps{};
  for (int tap = 0; tap < tap_count(method, dimensions); ++tap) {
    const Vec3d offset = offset_of_tap(tap, 2 * reach_of(method) + 1, dimensions);
    filter.offsets.push_back(offset);
    filter.taps.push_back(window(method, offset) *
                          (method == Method::slides ? ideal[tap] : wave(direction, offset)));
  }
  return filter;
}

// Cancels the filter's response to `pattern`, which is a constant or a ramp.
template <class Pattern>
void remove_response(Quadrature& filter, Method method, const Pattern& pattern) {
  std::complex<double> found;
  double unit = 0;
  for (std::size_t tap = 0; tap < filter.taps.size(); ++tap) {
    const Vec3d& offset = filter.offsets[tap];
    found += filter.taps[tap] * pattern(offset);
    unit += window(method, offset) * pattern(offset) * pattern(offset);
  }
  for (std::size_t tap = 0; tap < filter.taps.size(); ++tap) {
    const Vec3d& offset = filter.offsets[tap];
    filter.taps[tap] -= window(method, offset) * pattern(offset) * found / unit;
  }
}

Quadrature design(Method method, const Vec3d& direction, int dimensions) {
  Quadrature filter = windowed(method, 1 / length(direction) * direction, dimensions);
  remove_response(filter, method, [](const Vec3d&) { return 1.0; });
  for (int axis = 0; axis < dimensions; ++axis) {
    remove_response(filter, method, [axis](const Vec3d& offset) { return offset[axis]; });
  }
  std::complex<double> gain;
  for (std::size_t tap = 0; tap < filter.taps.size(); ++tap) {
    gain += filter.taps[tap] * std::conj(wave(filter.direction, filter.offsets[tap]));
  }
  for (std::complex<double>& tap : filter.taps) tap /= std::abs(gain);
  return filter;
}

// In 3D, the directions point to the vertices of an icosahedron.
std::vector<Vec3d> directions(int dimensions) {
  if (dimensions == 2) return {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {-1, 1, 0}};
  const double p = std::numbers::phi;
  return {{p, 1, 0}, {p, -1, 0}, {0, p, 1}, {0, p, -1}, {1, 0, p}, {-1, 0, p}};
}

// Designs the filters on first use.
template <Method M, int D>
const std::vector<Quadrature>& bank() {
  static const auto filters = [] {
    std::vector<Quadrature> all;
    for (const Vec3d& direction : directions(D)) all.push_back(design(M, direction, D));
    return all;
  }();
  return filters;
}

}  // namespace

const std::vector<Quadrature>& quadrature_filters(Method method, int dimensions) {
  using enum Method;
  if (method == slides) return dimensions == 2 ? bank<slides, 2>() : bank<slides, 3>();
  return dimensions == 2 ? bank<compact, 2>() : bank<compact, 3>();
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
