// The integral along one ray, for the compute and the fragment shader alike.

#include "algorithms/raycast/gl/march.glsl"

layout(std430, binding = 0) readonly buffer Fans {
  RayFan fans[];
};

// A very long ray takes several passes, whose results add up. This one covers these samples.
uniform int pass_begin;
uniform int pass_end;

#ifdef PLANES

// One fetch serves a ray and its mirror image, or its opposite: see cuda/mirrored_planes.cuh and
// cuda/opposed_planes.cuh.
#define Value vec2

layout(binding = 0) uniform sampler2DArray volume;

// To (across, z, layer).
vec3 in_texture(vec3 vector, int axis) {
  return (axis == 0 ? vector.yzx : vector.xzy) / vec3(textureSize(volume, 0).xy, 1);
}

// A layer is found by rounding.
vec3 texture_origin(int axis) {
  return vec3(0, 0, axis * 2 * half_size.x - 0.5);
}

Value sample_at(vec3 point) {
  return textureLod(volume, point, 0).rg;
}

#else

#define Value float

vec3 texture_origin(int axis) {
  return vec3(0);
}

#ifdef SLICE_PAIRS

// Each texel holds a voxel and the one above it, so a sample is one bilinear fetch and a blend.
layout(binding = 0) uniform sampler2DArray volume;

vec3 in_texture(vec3 vector, int axis) {
  return vec3(0.5 / half_size.xy, 1) * vector;
}

Value sample_at(vec3 point) {
  float z = max(point.z - 0.5, 0);
  vec2 pair = textureLod(volume, vec3(point.xy, floor(z)), 0).rg;
  return pair.r + fract(z) * (pair.g - pair.r);
}

#else

layout(binding = 0) uniform sampler3D volume;

vec3 in_texture(vec3 vector, int axis) {
  return 0.5 / half_size * vector;
}

Value sample_at(vec3 point) {
  return textureLod(volume, point, 0).r;
}

#endif
#endif

// Four at a time, so that their fetches are in flight together.
Value sum_samples(vec3 first, vec3 stride, int begin, int end) {
  Value sum = Value(0);
  float k = begin;
  for (; k + 3 < end; k += 4) {
    vec3 point = first + k * stride;
    sum += (sample_at(point) + sample_at(point + stride)) +
           (sample_at(point + 2 * stride) + sample_at(point + 3 * stride));
  }
  for (; k < end; ++k) sum += sample_at(first + k * stride);
  return sum;
}

// Only planes need the `axis` that the march is mostly along.
Value integrate(March march, int axis) {
  vec3 first = texture_origin(axis) + in_texture(march.first, axis);
  Value sum = sum_samples(first, in_texture(march.stride, axis), max(pass_begin, 1),
                          min(pass_end, march.last_index));
  if (pass_begin == 0) {
    sum += march.first_weight * sample_at(first);
    sum += march.last_weight * sample_at(texture_origin(axis) + in_texture(march.last, axis));
  }
  return march.stride_mm * sum;
}

Value integrate(int view, ivec2 pixel) {
  Chord chord = clip(fans[view], pixel);
  if (chord.span <= 0) return Value(0);
  March march = step_mm > 0 ? march_in_steps(chord) : march_in_slices(chord);
  return integrate(march, dominant_axis(chord.direction));
}
