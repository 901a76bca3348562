#include "algorithms/fdk/tables.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "algorithms/fdk/weights.hpp"

namespace triptych::fdk {
namespace {

template <class Weight>
Array tabulate(std::int64_t rows, std::int64_t columns, const Weight& weight) {
  Array table({.shape = {rows, columns}});
  for (std::int64_t i = 0; i < rows * columns; ++i) {
    table.values()[i] = static_cast<float>(weight(i / columns, i % columns));
  }
  return table;
}

Array make_view_weights(const Options& options) {
  const Coverage coverage(options.degrees);
  const double shrink = std::pow(options.orbit.sod / options.orbit.sdd, 2);
  return tabulate(options.view_count(), options.detector.x, [&](auto view, auto column) {
    return shrink * coverage.weight(view, fan_angle(options, column));
  });
}

// Summed in double, since the lowest frequencies are small differences of large terms.
std::vector<float> spectrum_of(const std::vector<double>& taps, std::int64_t length) {
  std::vector<double> cosines(length);
  for (std::int64_t k = 0; k < length; ++k) {
    cosines[k] =
        std::cos(2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(length));
  }
  std::vector<float> spectrum(length);
  for (std::int64_t k = 0; k <= length / 2; ++k) {
    double sum = taps.front();
    for (std::int64_t n = 1; n < std::ssize(taps); ++n)
      sum += 2 * taps[n] * cosines[k * n % length];
    spectrum[k] = spectrum[(length - k) % length] =
        static_cast<float>(sum / static_cast<double>(length));
  }
  return spectrum;
}

}  // namespace

Tables::Tables(const Options& options, std::int64_t fft_length)
    : cosines(tabulate(options.detector.y, options.detector.x,
                       [&](auto row, auto column) { return cosine_weight(options, column, row); })),
      view_weights(make_view_weights(options)) {
  std::vector<double> taps;
  double magnitude = 0;
  for (std::int64_t distance = 0; distance < options.detector.x; ++distance) {
    taps.push_back(filter_tap(options, distance));
    magnitude += (distance == 0 ? 1 : 2) * std::abs(taps.back());
  }
  response = spectrum_of(taps, fft_length);
  gain = static_cast<float>(magnitude * std::ranges::max(view_weights.values()));
}

}  // namespace triptych::fdk
