// An invocation blurs a run of pixels along the axis, CHANNELS at a time, so that each value it
// reads serves them all. It goes on with the kernel while the sums are in its registers.

#include "algorithms/morphon/gl/kernels.glsl"

// Without this, NVIDIA's compiler keeps the sums in memory.
#pragma optionNV(unroll all)

void blur_run(ivec3 first, ivec3 along) {
  vec4 sums[CHANNELS];
  for (int channel = 0; channel < CHANNELS; ++channel) sums[channel] = vec4(0);
  vec4 weights = vec4(0);
  for (int tap = -shape.radius; tap < shape.radius + kRun; ++tap) {
    int index = shape.source_offset + clamped_index(grid, first + tap * along);
    weights = vec4(tables[shape.middle_weight + tap], weights.xyz);
    for (int channel = 0; channel < CHANNELS; ++channel) {
      sums[channel] += weights * source[index + (first_channel + channel) * count_of(grid)];
    }
  }
  for (int i = 0; i < kRun; ++i) {
    Values values = zeros();
    for (int channel = 0; channel < CHANNELS; ++channel) values[channel] = sums[channel][i];
    if (in_grid(first + i * along)) KERNEL(first + i * along, values);
  }
}

void main() {
  ivec3 along = unit_along(shape.axis);
  ivec3 first = ivec3(gl_GlobalInvocationID) * (1 + (kRun - 1) * along);
  if (!in_grid(first)) return;
  for (; first_channel < shape.channels; first_channel += CHANNELS) blur_run(first, along);
}
