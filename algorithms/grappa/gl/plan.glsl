// A slice on the device, as ../plan.hpp and ../kernels.hpp describe it.
// A tap is (coil, line, point).

struct Window {
  int start;
  int coil_stride;
  int line_stride;
  int point_stride;
  int lines;
  int points;
};

layout(std430, binding = 0) buffer Samples { vec2 samples[]; };
layout(std430, binding = 1) readonly buffer Plan {
  Window slice;
  Window block;
  int coils;
  int kernel_points;
  int kernel_lines;
  int acceleration;
  int first_line;
};

int sources() {
  return coils * kernel_lines * kernel_points;
}

int targets() {
  return coils * (acceleration - 1);
}

int lines_before() {
  return kernel_lines / 2 - 1;
}

int index_in(Window window, ivec3 tap) {
  return window.start + tap.x * window.coil_stride + tap.y * window.line_stride +
         tap.z * window.point_stride;
}

ivec3 source_tap(int index) {
  int row = index / kernel_points;
  return ivec3(row / kernel_lines, (row % kernel_lines - lines_before()) * acceleration,
               index % kernel_points - kernel_points / 2);
}

ivec3 target_tap(int index) {
  return ivec3(index % coils, index / coils + 1, 0);
}
