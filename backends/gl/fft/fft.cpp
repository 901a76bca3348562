#include "backends/gl/fft/fft.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace triptych::gl {
namespace {

// The largest factor of `left` that one work group can transform.
std::int64_t points_per_group(std::int64_t left) {
  for (std::int64_t points = std::min(left, GroupFft::kMaxPoints); points > 1; --points) {
    if (left % points == 0) return points;
  }
  throw unsupported(fmt::format("OpenGL's FFT takes no length with a prime factor above {}",
                                GroupFft::kMaxPoints));
}

}  // namespace

Fft::Fft(Device& device, const FftBatch& batch)
    : batch_(batch),
      max_rows_(device.limits().work_group_count.y),
      group_fft_(device, batch.length) {
  require_bindable(device, batch.count() * 2 * kFloatBytes, "a batch of FFTs");
  for (std::int64_t done = 1; done < batch.length;) {
    const std::int64_t points = points_per_group(batch.length / done);
    const std::int64_t group = std::min<std::int64_t>(ceil_div(points, 4), 256);
    Defines defines = group_fft_.defines(points);
    defines.push_back(fmt::format("DONE {}", done));
    passes_.push_back({ComputeProgram(device, "backends/gl/fft/fft.comp", {group}, defines),
                       batch.length / points * group});
    done *= points;
  }
  if (passes_.size() > 1) spare_.emplace(device, batch.count(), "the FFT's work area");
}

// Passes go back and forth between the two buffers. The last can also work in place.
void Fft::transform(const Buffer<Complex>& values, FftDirection direction) const {
  const Buffer<Complex>* source = &values;
  const Buffer<Complex>* target = spare_ ? &*spare_ : &values;
  group_fft_.bind();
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
  for (std::int64_t first = 0; first < batch_.rows; first += max_rows_) {
    pass.program.set("first_row", static_cast<int>(first));
    pass.program.dispatch({pass.invocations_per_row, std::min(max_rows_, batch_.rows - first)});
  }
  barrier();
}

}  // namespace triptych::gl
