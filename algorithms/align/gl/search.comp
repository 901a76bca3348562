// A work group finds the peak of one polar image and one reference. With FOR_PRODUCTS, it is given
// their spectrum and transforms that itself, so that the scores never leave shared memory.

#include "algorithms/align/gl/highest.glsl"

layout(std430, binding = 1) writeonly buffer Peaks {
  Peak peaks[];
};

int reference = int(gl_WorkGroupID.x);
int pairing = int(gl_WorkGroupID.y) * REFERENCES + reference;

#if FOR_PRODUCTS
#include "algorithms/align/gl/products.glsl"
#include "algorithms/align/gl/rings.glsl"
#include "backends/gl/fft/group_fft.glsl"

layout(std430, binding = 0) readonly buffer Products {
  vec4 products[];  // [polar image][frequency][reference]
};

// With real and imaginary parts swapped on the way in and out, the transform is the inverse.
void prepare() {
  for (int k = int(gl_LocalInvocationIndex); k < kFrequencies; k += kGroupSize) {
    vec4 sums = products[(gl_WorkGroupID.y * kFrequencies + k) * REFERENCES + reference];
    if (k > 0) points[0][SAMPLES - k] = at_minus_frequency(sums).yx;
    points[0][k] = at_frequency(sums, k).yx;
  }
  transform_points();
}

vec2 scores(int step) {
  return points[kLastSide][step].yx;
}
#else
layout(std430, binding = 0) readonly buffer Correlations {
  vec2 correlations[];
};

void prepare() {}

vec2 scores(int step) {
  return correlations[pairing * SAMPLES + step];
}
#endif

void main() {
  prepare();
  for (int step = int(gl_LocalInvocationIndex); step < SAMPLES; step += kGroupSize) {
    consider(scores(step).x, 2 * step);
    consider(scores(step).y, 2 * step + 1);
  }
  int index = index_of_highest();
  if (gl_LocalInvocationIndex > 0) return;

  int step = index / 2;
  int mirror = index % 2;
  peaks[pairing] = Peak(scores(step)[mirror], scores((step + SAMPLES - 1) % SAMPLES)[mirror],
                        scores((step + 1) % SAMPLES)[mirror], 2 * SAMPLES * reference + index);
}
