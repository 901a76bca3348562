// An invocation sums over the rings at one frequency, for PATCH polar images and PATCH references.
// With one of each, that is the paper's kernel. With more it is a matrix product, in which each
// value that is read serves PATCH sums, and STACK patches of polar images share a group's
// references.

#include "algorithms/align/gl/rings.glsl"

layout(std430, binding = 0) readonly buffer Particles {
  vec2 particles[];
};
layout(std430, binding = 1) readonly buffer References {
  vec2 references[];
};
layout(std430, binding = 2) writeonly buffer Correlations {
  vec2 correlations[];
};

uniform int count;  // of polar images
uniform float handicap;

// conj(reference) · particle + i · conj(reference) · conj(particle), from the products of the
// particle's and the reference's parts: re · re, re · im, im · re and im · im.
vec2 combined(vec4 products) {
  vec2 straight = vec2(products.x + products.w, products.z - products.y);
  vec2 mirrored = vec2(products.x - products.w, -products.z - products.y);
  return vec2(straight.x - mirrored.y, straight.y + mirrored.x);
}

void store(vec4 products, int image, int reference, int frequency) {
  if (image >= count || reference >= REFERENCES) return;
  int start = (image * REFERENCES + reference) * SAMPLES;
  if (frequency > 0) {
    correlations[start + SAMPLES - frequency] = combined(products * vec4(1, -1, -1, 1));
  }
  correlations[start + frequency] = combined(products) - vec2(0, frequency == 0 ? handicap : 0);
}

void main() {
  ivec3 id = ivec3(gl_GlobalInvocationID);
  int frequency = id.x;
  int first_reference = id.y / STACK * PATCH;
  int first_image = (id.z * STACK + id.y % STACK) * PATCH;
  if (frequency >= kFrequencies || first_reference >= REFERENCES || first_image >= count) return;

  vec4 sums[PATCH * PATCH];
  for (int i = 0; i < PATCH * PATCH; ++i) sums[i] = vec4(0);
  for (int ring = 0; ring < RINGS; ++ring) {
    int at = ring * kFrequencies + frequency;
    vec2 p[PATCH];
    vec2 r[PATCH];
    for (int i = 0; i < PATCH; ++i) {
      p[i] = particles[min(first_image + i, count - 1) * kSpectrumSize + at];
      r[i] = references[min(first_reference + i, REFERENCES - 1) * kSpectrumSize + at];
    }
    for (int i = 0; i < PATCH * PATCH; ++i) sums[i] += p[i / PATCH].xxyy * r[i % PATCH].xyxy;
  }
  for (int i = 0; i < PATCH * PATCH; ++i) {
    store(sums[i], first_image + i / PATCH, first_reference + i % PATCH, frequency);
  }
}
