// A work group finds the peak of one polar image and one reference. With INVERTS, it is given their
// spectrum and transforms that itself, so that the scores never leave shared memory.

#include "algorithms/align/gl/highest.glsl"

layout(std430, binding = 0) readonly buffer Correlations {
  vec2 correlations[];
};
layout(std430, binding = 1) writeonly buffer Peaks {
  Peak peaks[];
};

int reference = int(gl_WorkGroupID.x);
int pairing = int(gl_WorkGroupID.y) * REFERENCES + reference;

#if INVERTS
#include "backends/gl/group_fft.glsl"

// With real and imaginary parts swapped on the way in and out, the transform is the inverse.
void prepare() {
  for (int k = int(gl_LocalInvocationIndex); k < SAMPLES; k += kGroupSize) {
    points[0][k] = correlations[pairing * SAMPLES + k].yx;
  }
  transform_points();
}

vec2 scores(int step) {
  return points[kLastSide][step].yx;
}
#else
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
