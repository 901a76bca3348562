// The integral along one ray, for the compute and the fragment shader alike.

#include "algorithms/raycast/gl/march.glsl"

layout(std430, binding = 0) readonly buffer Fans {
  RayFan fans[];
};

// A very long ray takes several passes, whose results add up. This one covers these samples.
uniform int pass_begin;
uniform int pass_end;

#ifdef SLICE_PAIRS

// Each texel holds a voxel and the one above it, so a sample is one bilinear fetch and a blend.
layout(binding = 0) uniform sampler2DArray volume;

vec3 texture_scale() {
  return vec3(0.5 / half_size.xy, 1);
}

float sample_at(vec3 point) {
  float z = max(point.z - 0.5, 0);
  vec2 pair = textureLod(volume, vec3(point.xy, floor(z)), 0).rg;
  return pair.r + fract(z) * (pair.g - pair.r);
}

#else

layout(binding = 0) uniform sampler3D volume;

vec3 texture_scale() {
  return 0.5 / half_size;
}

float sample_at(vec3 point) {
  return textureLod(volume, point, 0).r;
}

#endif

// Four at a time, so that their fetches are in flight together.
float sum_samples(vec3 first, vec3 stride, int begin, int end) {
  float sum = 0;
  float k = begin;
  for (; k + 3 < end; k += 4) {
    vec3 point = first + k * stride;
    sum += (sample_at(point) + sample_at(point + stride)) +
           (sample_at(point + 2 * stride) + sample_at(point + 3 * stride));
  }
  for (; k < end; ++k) sum += sample_at(first + k * stride);
  return sum;
}

float integrate(March march) {
  vec3 scale = texture_scale();
  float sum = sum_samples(scale * march.first, scale * march.stride, max(pass_begin, 1),
                          min(pass_end, march.last_index));
  if (pass_begin == 0) {
    sum += march.first_weight * sample_at(scale * march.first);
    sum += march.last_weight * sample_at(scale * march.last);
  }
  return march.stride_mm * sum;
}

float integrate(int view, ivec2 pixel) {
  Chord chord = clip(fans[view], pixel);
  if (chord.span <= 0) return 0;
  return integrate(step_mm > 0 ? march_in_steps(chord) : march_in_slices(chord));
}
