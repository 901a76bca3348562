// Each work group adds up `share` of the terms of one trap, into sums [trap][group]. With
// FROM_PIXELS the terms are computed from the phases; otherwise they are read as [trap][index].

#define COMBINE(a, b) (a + b)
#include "algorithms/hologram/gl/kernel_args.glsl"
#include "backends/gl/reduce.glsl"

layout(binding = 0, r32f) uniform readonly image2DArray phases;
layout(std430, binding = 4) readonly buffer Terms {
  vec2 terms[];
};
layout(std430, binding = 5) writeonly buffer Sums {
  vec2 sums[];
};

uniform int first_trap;  // of this dispatch
uniform int term_count;
uniform int share;

vec2 term(int trap, int index) {
  if (!FROM_PIXELS) return terms[trap * term_count + index];
  ivec2 pixel = ivec2(index % COLUMNS, index / COLUMNS);
  float delta = across(waves[trap], pixel.x) + down(waves[trap], pixel.y);
  return beam_at(pixel) * phasor_of(imageLoad(phases, ivec3(pixel, 0)).r / kTurn - delta);
}

void main() {
  int trap = first_trap + int(gl_WorkGroupID.y);
  int first = int(gl_WorkGroupID.x) * share;
  int end = min(first + share, term_count);
  vec2 sum = vec2(0);
  for (int index = first + int(gl_LocalInvocationIndex); index < end; index += kInvocations) {
    sum += term(trap, index);
  }
  sum = reduce_group(sum);
  if (gl_LocalInvocationIndex == 0) sums[trap * gl_NumWorkGroups.x + gl_WorkGroupID.x] = sum;
}
