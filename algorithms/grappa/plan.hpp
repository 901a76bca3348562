// Where a slice's samples lie and which of them the kernel takes, for host code and CUDA kernels
// alike. A line is what one readout gives, whichever axis it runs along, and its samples are
// points.
#pragma once

#include <array>

#include "backends/support/phasor.hpp"

namespace triptych::grappa {

inline constexpr int kMaxKernelSide = 32;

// Part of k-space, within the device's buffer.
struct Window {
  int start = 0;
  int coil_stride = 0;
  int line_stride = 0;
  int point_stride = 0;
  int lines = 0;
  int points = 0;

  [[nodiscard]] TRIPTYCH_INLINE int index(int coil, int line, int point) const {
    return start + coil * coil_stride + line * line_stride + point * point_stride;
  }
  [[nodiscard]] TRIPTYCH_INLINE bool has(int line, int point) const {
    return line >= 0 && line < lines && point >= 0 && point < points;
  }
};

// A range of lines, or of points.
struct alignas(8) Range {
  int first = 0;
  int end = 0;

  [[nodiscard]] TRIPTYCH_INLINE int count() const { return end - first; }
  [[nodiscard]] TRIPTYCH_INLINE bool has(int at) const { return at >= first && at < end; }
};

// Evenly spaced gaps, by their first missing lines.
struct Gaps {
  int first = 0;
  int step = 0;
  int count = 0;

  [[nodiscard]] TRIPTYCH_INLINE int line(int gap) const { return first + gap * step; }
};

// Where the kernel stands: on the first missing line of a gap.
struct Place {
  int line;
  int point;
};

// A sample's place relative to the kernel's.
struct Tap {
  int coil;
  int line;
  int point;
};

// What a fit's squared residual is divided by: nothing, the length of its sources and targets, or
// the square of that. Undivided, the few fits at the bright centre of k-space decide the weights.
enum class Balance : int { none, amplitude, power };  // NOLINT(*-enum-size): a shader reads it

// One kernel, and the gaps that it fills. The columns of the equations are its sources,
// [coil][line][point], and then its targets, [line of the gap][coil].
struct Plan {
  Window slice;
  Window block;  // to calibrate on
  Range points;  // to fill
  // These two, and `source_lines`, count from the kernel's place.
  Range source_points;
  Range spanned_lines;  // by the sources and the targets
  Gaps gaps;
  int coils = 0;
  int kernel_lines = 0;
  int target_lines = 0;
  Balance balance = Balance::none;
  std::array<int, kMaxKernelSide> source_lines{};

  [[nodiscard]] TRIPTYCH_INLINE int kernel_points() const { return source_points.count(); }
  [[nodiscard]] TRIPTYCH_INLINE int sources() const {
    return coils * kernel_lines * kernel_points();
  }
  [[nodiscard]] TRIPTYCH_INLINE int targets() const { return coils * target_lines; }
  [[nodiscard]] TRIPTYCH_INLINE int columns() const { return sources() + targets(); }

  [[nodiscard]] TRIPTYCH_INLINE Tap source(int index) const {
    const int row = index / kernel_points();
    return {row / kernel_lines, source_lines[row % kernel_lines],
            source_points.first + index % kernel_points()};
  }
  [[nodiscard]] TRIPTYCH_INLINE Tap target(int index) const {
    return {index % coils, index / coils, 0};
  }
  [[nodiscard]] TRIPTYCH_INLINE Tap column(int index) const {
    return index < sources() ? source(index) : target(index - sources());
  }

  // A fit is a place at which the whole kernel lies in the block.
  [[nodiscard]] TRIPTYCH_INLINE int fit_lines() const {
    return block.lines - spanned_lines.count() + 1;
  }
  [[nodiscard]] TRIPTYCH_INLINE int fit_points() const {
    return block.points - kernel_points() + 1;
  }
  [[nodiscard]] TRIPTYCH_INLINE int fits() const { return fit_lines() * fit_points(); }

  // The index of a column's sample at a fit is the sum of these two.
  [[nodiscard]] TRIPTYCH_INLINE int index_of_fit(int line, int point) const {
    return block.index(0, line - spanned_lines.first, point - source_points.first);
  }
  [[nodiscard]] TRIPTYCH_INLINE int offset_of_column(int index) const {
    const Tap tap = column(index);
    return block.index(tap.coil, tap.line, tap.point) - block.start;
  }

  // `point` counts from the first that is filled.
  [[nodiscard]] TRIPTYCH_INLINE Place place_at(int gap, int point) const {
    return {gaps.line(gap), points.first + point};
  }
};

}  // namespace triptych::grappa
