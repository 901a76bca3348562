#include "algorithms/fdk/tables.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "backends/values.hpp"

namespace triptych::fdk {
namespace {

template <class Row>
Array tabulate(std::int64_t rows, std::int64_t columns, const Row& weights_of) {
  Array table({.shape = {rows, columns}});
#pragma omp parallel for
  for (std::int64_t row = 0; row < rows; ++row) {
    std::ranges::copy(weights_of(row), table.values().subspan(row * columns).begin());
  }
  return table;
}

// Summed in double, since the lowest frequencies are small differences of large terms.
std::vector<float> spectrum_of(const std::vector<double>& taps, std::int64_t length) {
  std::vector<double> cosines(length);
  for (std::int64_t k = 0; k < length; ++k) {
    cosines[k] =
        std::cos(2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(length));
  }
  std::vector<float> spectrum(length);
#pragma omp parallel for
  for (std::int64_t k = 0; k <= length / 2; ++k) {
    double sum = taps.front();
    std::int64_t phase = 0;  // k · n modulo the length
    for (std::int64_t n = 1; n < std::ssize(taps); ++n) {
      phase += phase + k < length ? k : k - length;
      sum += 2 * taps[n] * cosines[phase];
    }
    spectrum[k] = spectrum[(length - k) % length] =
        static_cast<float>(sum / static_cast<double>(length));
  }
  return spectrum;
}

}  // namespace

Tables::Tables(const Options& options, std::int64_t fft_length)
    : Tables(options, Weights(options), fft_length) {}

Tables::Tables(const Options& options, const Weights& weights, std::int64_t fft_length)
    : pixel_weights(tabulate(options.detector.y, weights.scan().detector.x,
                             [&](std::int64_t row) { return weights.of_row(row); })),
      view_weights(tabulate(options.view_count(), weights.scan().detector.x,
                            [&](std::int64_t view) { return weights.of_view(view); })),
      falloff(options.falloff()) {
  std::vector<double> taps;
  double magnitude = 0;
  for (std::int64_t distance = 0; distance < weights.scan().detector.x; ++distance) {
    taps.push_back(filter_tap(options, distance));
    magnitude += (distance == 0 ? 1 : 2) * std::abs(taps.back());
  }
  response = spectrum_of(taps, fft_length);
  gain = static_cast<float>(magnitude) * range_of_values(view_weights.view()).max *
         range_of_values(pixel_weights.view()).max;
}

}  // namespace triptych::fdk
