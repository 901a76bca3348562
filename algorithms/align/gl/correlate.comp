// The paper's kernel: an invocation sums over the rings at one frequency, for one polar image and
// one reference.

#include "algorithms/align/gl/products.glsl"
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

void main() {
  int frequency = int(gl_GlobalInvocationID.x);
  int reference = int(gl_GlobalInvocationID.y);
  int image = int(gl_GlobalInvocationID.z);
  if (frequency >= kFrequencies || reference >= REFERENCES) return;

  vec4 sums = vec4(0);
  for (int ring = 0; ring < RINGS; ++ring) {
    int at = ring * kFrequencies + frequency;
    sums += particles[image * kSpectrumSize + at].xxyy *
            references[reference * kSpectrumSize + at].xyxy;
  }
  int start = (image * REFERENCES + reference) * SAMPLES;
  if (frequency > 0) correlations[start + SAMPLES - frequency] = at_minus_frequency(sums);
  correlations[start + frequency] = at_frequency(sums, frequency);
}
