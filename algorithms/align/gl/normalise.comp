// A work group takes one polar image.

#include "algorithms/align/gl/rings.glsl"

#define COMBINE(a, b) ((a) + (b))
#include "backends/gl/reduce.glsl"

layout(std430, binding = 0) buffer Polar {
  vec2 polar[];
};

const float kTotalWeight = 0.5 * RINGS * (RINGS + 1) * SAMPLES;

void main() {
  int start = int(gl_WorkGroupID.x) * kPolarSize;
  int own = int(gl_LocalInvocationIndex);

  vec2 sums = vec2(0);
  for (int i = own; i < kPolarSize; i += kInvocations) {
    vec2 value = polar[start + i];
    sums += vec2(dot(radii(i / SAMPLES), value), dot(radii(i / SAMPLES), abs(value)));
  }
  sums = reduce_group(sums) / kTotalWeight;
  float mean = sums.x;
  // In units of the mean magnitude, no square is too large or too small for float32.
  float per_unit = sums.y > 0 ? 1 / sums.y : 0;

  float squares = 0;
  for (int i = own; i < kPolarSize; i += kInvocations) {
    vec2 value = (polar[start + i] - mean) * per_unit;
    squares += dot(radii(i / SAMPLES), value * value);
  }
  squares = reduce_group(vec2(squares, 0)).x;
  float scale = squares > 0 ? per_unit * inversesqrt(squares * SAMPLES) : 0;

  for (int i = own; i < kPolarSize; i += kInvocations) {
    polar[start + i] = scale * sqrt(radii(i / SAMPLES)) * (polar[start + i] - mean);
  }
}
