// Casts a band of rows in every view of a subset, and makes images of their corrections. LANES
// neighbouring invocations share a ray. options.hpp explains residual_per_mm.

#include "algorithms/raycast/gl/integrate.glsl"

// Each image has a layer for each view of the subset.
layout(binding = 0, r32f) uniform writeonly image2DArray corrections;
layout(binding = 1, r32f) uniform readonly image2DArray measured;
layout(binding = 2, r32f) uniform image2DArray squares;  // summed over the subsets

uniform int first_view;
uniform int first_row;
uniform float correction_scale;
uniform float min_length_mm;

shared float shares[gl_WorkGroupSize.x * gl_WorkGroupSize.y];

float residual_per_mm(float residual, float length_mm) {
  float divisor = max(length_mm, min_length_mm);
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
  uint row = first_row + gl_WorkGroupID.z * gl_WorkGroupSize.y + gl_LocalInvocationID.y;
  ivec3 pixel = ivec3(gl_GlobalInvocationID.x / LANES, row, gl_WorkGroupID.y);
  int lane = int(gl_LocalInvocationID.x % LANES);
  bool on_detector = pixel.x < columns && pixel.y < rows;

  Chord chord = clip(fans[first_view + pixel.z], pixel.xy);
  float share = 0;
  if (on_detector && chord.span > 0) {
    March march = march_in_steps(chord);
    if (lane == 0 || lane < march.last_index) share = integrate(share_of(march, lane, LANES), 0);
  }
  float integral = add_lanes(share, lane);
  if (!on_detector || lane != 0) return;

  float residual = imageLoad(measured, pixel).r - integral;
  float length_mm = max(chord.span, 0) * length(chord.direction * voxel_mm);
  float correction = correction_scale * residual_per_mm(residual, length_mm);
  imageStore(corrections, pixel, vec4(correction));
  imageStore(squares, pixel, imageLoad(squares, pixel) + residual * residual);
}
