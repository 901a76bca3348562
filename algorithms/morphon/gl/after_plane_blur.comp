// Blurs along y into shared memory, and from there along x: cuda/after_plane_blur.cuh explains it.

#include "algorithms/morphon/gl/kernels.glsl"

// Without this, NVIDIA's compiler keeps a column in memory.
#pragma optionNV(unroll all)

const int kRows = int(gl_WorkGroupSize.y);
const int kInvocations = int(gl_WorkGroupSize.x) * kRows;
const int kSpan = int(gl_WorkGroupSize.x) + 2 * RADIUS;
const int kPitch = (kEntries + D) * kSpan;

shared float blurred[kRows * kPitch];  // [row][channel][column]

float weights[RADIUS + 1];

void blur_column(int first, int top, int slot) {
  float column[kRows + 2 * RADIUS];
  for (int row = 0; row < kRows + 2 * RADIUS; ++row) {
    column[row] = source[first + clamp(top - RADIUS + row, 0, grid.y - 1) * grid.x];
  }
  for (int row = 0; row < kRows; ++row) {
    float sum = weights[0] * column[row + RADIUS];
    for (int tap = 1; tap <= RADIUS; ++tap) {
      sum += weights[tap] * (column[row + RADIUS - tap] + column[row + RADIUS + tap]);
    }
    blurred[row * kPitch + slot] = sum;
  }
}

float blur_row(int channel) {
  ivec2 in_group = ivec2(gl_LocalInvocationID.xy);
  int own = in_group.y * kPitch + channel * kSpan + RADIUS + in_group.x;
  float sum = weights[0] * blurred[own];
  for (int tap = 1; tap <= RADIUS; ++tap) {
    sum += weights[tap] * (blurred[own - tap] + blurred[own + tap]);
  }
  return sum;
}

void main() {
  ivec3 at = ivec3(gl_GlobalInvocationID);
  ivec3 corner = at - ivec3(gl_LocalInvocationID);
  for (int tap = 0; tap <= RADIUS; ++tap) weights[tap] = tables[shape.middle_weight + tap];
  int slots = shape.channels * kSpan;
  for (int slot = int(gl_LocalInvocationIndex); slot < slots; slot += kInvocations) {
    int first = clamped_index(grid, ivec3(corner.x - RADIUS + slot % kSpan, 0, corner.z));
    blur_column(shape.source_offset + slot / kSpan * count_of(grid) + first, corner.y, slot);
  }
  barrier();
  if (!in_grid(at)) return;

  for (; first_channel < shape.channels; first_channel += CHANNELS) {
    Values values = zeros();
    for (int i = 0; i < CHANNELS; ++i) values[i] = blur_row(first_channel + i);
    KERNEL(at, values);
  }
}
