// Casts a band of one view's rays, and makes an image of their corrections. LANES neighbouring
// invocations share a ray. options.hpp explains residual_per_mm.

#include "algorithms/raycast/gl/integrate.glsl"

layout(std430, binding = 1) readonly buffer Measured {
  float measured[];
};
layout(std430, binding = 2) buffer Squares {
  float squares[];  // for each pixel, over all views
};
layout(binding = 0, r32f) uniform writeonly image2DArray corrections;

uniform int view;
uniform int layer;
uniform int first_row;
uniform float correction_scale;
uniform float least_length_mm;

shared float shares[gl_WorkGroupSize.x * gl_WorkGroupSize.y];

float residual_per_mm(float residual, float length_mm) {
  float divisor = max(length_mm, least_length_mm);
  return residual * (length_mm / divisor) / divisor;
}

// The first lane gets the sum of all.
float add_lanes(float share, int lane) {
  if (LANES == 1) return share;
  shares[gl_LocalInvocationIndex] = share;
  barrier();
  for (int other = lane + 1; other < LANES; ++other) {
    share += shares[gl_LocalInvocationIndex + other - lane];
  }
  return share;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.x / LANES, first_row + gl_GlobalInvocationID.y);
  int lane = int(gl_LocalInvocationID.x % LANES);
  bool on_detector = pixel.x < columns && pixel.y < rows;

  Chord chord = clip(fans[view], pixel);
  float share = 0;
  if (on_detector && chord.span > 0) {
    March march = march_in_steps(chord);
    if (lane == 0 || lane < march.last_index) share = integrate(share_of(march, lane, LANES));
  }
  float integral = add_lanes(share, lane);
  if (!on_detector || lane != 0) return;

  int index = pixel.y * columns + pixel.x;
  float residual = measured[index] - integral;
  float length_mm = max(chord.span, 0) * length(chord.direction * voxel_mm);
  float correction = correction_scale * residual_per_mm(residual, length_mm);
  imageStore(corrections, ivec3(pixel, layer), vec4(correction));
  squares[index] += residual * residual;
}
