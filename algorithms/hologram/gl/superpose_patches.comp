// An invocation for a patch of pixels: cuda/patches.cuh, which explains it, in GLSL.

#include "algorithms/hologram/gl/bench.glsl"

layout(binding = 0, r32f) uniform writeonly image2DArray phases;
layout(std430, binding = 6) writeonly buffer Wavefront {
  vec2 wavefront[];
};

uniform int first_row;

void store(ivec2 pixel, vec2 sum) {
  if (pixel.x >= COLUMNS || pixel.y >= ROWS) return;
  if (is_last) {
    imageStore(phases, ivec3(pixel, 0), vec4(phase_of(sum, pixel)));
  } else {
    wavefront[index_of(pixel)] = beam_at(pixel) * direction(sum);
  }
}

// Or NVIDIA's compiler keeps the sums in memory.
#pragma optionNV(unroll all)

void main() {
  const int stride = int(gl_WorkGroupSize.x);
  int left = int(gl_WorkGroupID.x) * stride * PATCH + int(gl_LocalInvocationID.x);
  int top = first_row + int(gl_GlobalInvocationID.y) * PATCH;

  vec2 sums[PATCH * PATCH];
  for (int k = 0; k < PATCH * PATCH; ++k) sums[k] = vec2(0);
  for (int trap = 0; trap < count; ++trap) {
    Wave wave = waves[trap];
    vec2 columns[PATCH];
    for (int x = 0; x < PATCH; ++x) columns[x] = phasor_of(across(wave, left + x * stride));
    for (int y = 0; y < PATCH; ++y) {
      vec2 row = times(drives[trap], phasor_of(down(wave, top + y)));
      for (int x = 0; x < PATCH; ++x) {
        sums[y * PATCH + x] = add_product(sums[y * PATCH + x], row, columns[x]);
      }
    }
  }
  for (int k = 0; k < PATCH * PATCH; ++k) {
    store(ivec2(left + k % PATCH * stride, top + k / PATCH), sums[k]);
  }
}
