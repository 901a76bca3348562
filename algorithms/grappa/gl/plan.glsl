// A slice on the device, as ../plan.hpp and ../kernels.hpp describe it.
// A tap is (coil, line, point).

const int kNoBalance = 0;
const int kPowerBalance = 2;

struct Window {
  int start;
  int coil_stride;
  int line_stride;
  int point_stride;
  int lines;
  int points;
};

struct Range {
  int first;
  int end;
};

struct Gaps {
  int first;
  int step;
  int count;
};

layout(std430, binding = 0) buffer Samples { vec2 samples[]; };
layout(std430, binding = 1) readonly buffer Plan {
  Window slice;
  Window block;
  Range points;
  Range source_points;
  Range spanned_lines;
  Gaps gaps;
  int coils;
  int kernel_lines;
  int target_lines;
  int balance;
  int source_lines[32];
};

int kernel_points() {
  return source_points.end - source_points.first;
}

int sources() {
  return coils * kernel_lines * kernel_points();
}

int targets() {
  return coils * target_lines;
}

int fit_points() {
  return block.points - kernel_points() + 1;
}

int index_in(Window window, ivec3 tap) {
  return window.start + tap.x * window.coil_stride + tap.y * window.line_stride +
         tap.z * window.point_stride;
}

ivec3 source_tap(int index) {
  int row = index / kernel_points();
  return ivec3(row / kernel_lines, source_lines[row % kernel_lines],
               source_points.first + index % kernel_points());
}

ivec3 target_tap(int index) {
  return ivec3(index % coils, index / coils, 0);
}

ivec3 column_tap(int index) {
  return index < sources() ? source_tap(index) : target_tap(index - sources());
}
