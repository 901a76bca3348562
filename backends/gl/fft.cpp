#include "backends/gl/fft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace triptych::gl {
namespace {

// A shader's own sine and cosine may be right to only 11 bits.
std::vector<Complex> roots_of_unity(std::int64_t length) {
  const double turn = -2 * std::numbers::pi / static_cast<double>(length);
  std::vector<Complex> roots(length);
  for (std::int64_t k = 0; k < length; ++k)
    roots[k] = std::polar(1.0, turn * static_cast<double>(k));
  return roots;
}

// Fours as far as they go, and then primes.
std::vector<std::int64_t> radices_of(std::int64_t points) {
  std::vector<std::int64_t> radices;
  for (; points % 4 == 0; points /= 4) radices.push_back(4);
  for (std::int64_t prime = 2; points > 1; ++prime) {
    for (; points % prime == 0; points /= prime) radices.push_back(prime);
  }
  return radices;
}

// The most points of what is left that one work group can take.
std::int64_t points_per_group(std::int64_t left) {
  for (std::int64_t points = std::min(left, Fft::kMostPoints); points > 1; --points) {
    if (left % points == 0) return points;
  }
  throw unsupported(
      fmt::format("OpenGL's FFT takes no length with a prime factor above {}", Fft::kMostPoints));
}

}  // namespace

Fft::Fft(Device& device, const FftBatch& batch)
    : batch_(batch),
      most_rows_(device.limits().work_group_count.y),
      roots_(device, batch.length, "the FFT's roots of unity") {
  require_bindable(device, batch.count() * 2 * kFloatBytes, "a batch of FFTs");
  roots_.upload(roots_of_unity(batch.length));
  for (std::int64_t done = 1; done < batch.length;) {
    const std::int64_t points = points_per_group(batch.length / done);
    const std::int64_t group = std::min<std::int64_t>(ceil_div(points, 4), 256);
    const Defines defines{fmt::format("LENGTH {}", batch.length), fmt::format("DONE {}", done),
                          fmt::format("POINTS {}", points),
                          fmt::format("RADICES {}", fmt::join(radices_of(points), ", "))};
    passes_.push_back({ComputeProgram(device, "backends/gl/fft.comp", {group}, defines),
                       batch.length / points * group});
    done *= points;
  }
  if (passes_.size() > 1) spare_.emplace(device, batch.count(), "the FFT's work area");
}

// Passes go back and forth between the two buffers. The last can also work in place.
void Fft::transform(const Buffer<Complex>& values, FftDirection direction) const {
  const Buffer<Complex>* source = &values;
  const Buffer<Complex>* target = spare_ ? &*spare_ : &values;
  roots_.bind(2);
  for (const Pass& pass : passes_) {
    if (&pass == &passes_.back()) target = &values;
    source->bind(0);
    target->bind(1);
    run(pass, direction);
    std::swap(source, target);
  }
}

void Fft::run(const Pass& pass, FftDirection direction) const {
  pass.program.set("imaginary_sign", direction == FftDirection::forward ? 1.0F : -1.0F);
  for (std::int64_t first = 0; first < batch_.rows; first += most_rows_) {
    pass.program.set("first_row", static_cast<int>(first));
    pass.program.dispatch({pass.invocations_per_row, std::min(most_rows_, batch_.rows - first)});
  }
  barrier();
}

}  // namespace triptych::gl
