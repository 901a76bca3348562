// A work group takes a band of PATCH rows to PATCH traps, and leaves its shares as [trap][band].

#define COMBINE(a, b) (a + b)
#include "algorithms/hologram/gl/bench.glsl"
#include "backends/gl/reduce.glsl"

layout(std430, binding = 5) writeonly buffer Shares {
  vec2 shares[];
};
layout(std430, binding = 6) readonly buffer Wavefront {
  vec2 wavefront[];
};

uniform int first_trap;  // of this dispatch

int trap_of(int k) {
  return min(first_trap + int(gl_WorkGroupID.y) * PATCH + k, count - 1);
}

// Or NVIDIA's compiler keeps the sums in memory.
#pragma optionNV(unroll all)

void main() {
  int top = int(gl_WorkGroupID.x) * PATCH;
  vec2 sums[PATCH * PATCH];
  for (int k = 0; k < PATCH * PATCH; ++k) sums[k] = vec2(0);
  for (int column = int(gl_LocalInvocationIndex); column < COLUMNS; column += kInvocations) {
    vec2 pixels[PATCH];
    for (int y = 0; y < PATCH; ++y) {
      pixels[y] = top + y < ROWS ? wavefront[index_of(ivec2(column, top + y))] : vec2(0);
    }
    for (int k = 0; k < PATCH; ++k) {
      vec2 factor = phasor_of(-across(waves[trap_of(k)], column));
      for (int y = 0; y < PATCH; ++y) {
        sums[k * PATCH + y] = add_product(sums[k * PATCH + y], pixels[y], factor);
      }
    }
  }

  for (int k = 0; k < PATCH; ++k) {
    vec2 share = vec2(0);
    for (int y = 0; y < PATCH; ++y) {
      share = add_product(share, sums[k * PATCH + y], phasor_of(-down(waves[trap_of(k)], top + y)));
    }
    share = reduce_group(share);
    if (gl_LocalInvocationIndex == 0) {
      shares[trap_of(k) * gl_NumWorkGroups.x + gl_WorkGroupID.x] = share;
    }
  }
}
