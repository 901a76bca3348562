// An invocation blurs a run of pixels along the axis, CHANNELS at a time, so that each value it
// reads serves them all. It goes on with the kernel while the sums are in its registers.

#include "algorithms/morphon/gl/kernels.glsl"

void blur_run(ivec3 first, ivec3 along) {
  Values sums[kRun];
  for (int i = 0; i < kRun; ++i) sums[i] = zeros();
  for (int tap = -shape.radius; tap < shape.radius + kRun; ++tap) {
    int index = shape.source_offset + clamped_index(grid, first + tap * along);
    int weight = shape.middle_weight + tap;
    vec4 weights = vec4(tables[weight], tables[weight - 1], tables[weight - 2], tables[weight - 3]);
    for (int channel = 0; channel < CHANNELS; ++channel) {
      float value = source[index + channel * count_of(grid)];
      for (int i = 0; i < kRun; ++i) sums[i][channel] += weights[i] * value;
    }
  }
  for (int i = 0; i < kRun; ++i) {
    if (in_grid(first + i * along)) KERNEL(first + i * along, sums[i]);
  }
}

void main() {
  ivec3 along = unit_along(shape.axis);
  ivec3 first = ivec3(gl_GlobalInvocationID) * (1 + (kRun - 1) * along);
  if (!in_grid(first)) return;
  for (int done = 0; done < shape.channels; done += CHANNELS) {
    blur_run(first, along);
    shape.source_offset += CHANNELS * count_of(grid);
    shape.target_offset += CHANNELS * count_of(grid);
  }
}
