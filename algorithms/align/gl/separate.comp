// From the FFT of a pair of rings to the spectrum of each, as [ring][frequency], or with
// FOR_PRODUCTS as [frequency][ring].

#include "algorithms/align/gl/rings.glsl"

layout(std430, binding = 0) readonly buffer Polar {
  vec2 polar[];
};
layout(std430, binding = 1) writeonly buffer Spectra {
  vec2 spectra[];
};

uniform int first;  // the first spectrum to write

void main() {
  ivec3 id = ivec3(gl_GlobalInvocationID);  // the frequency, the pair and the polar image
  if (id.x >= kFrequencies || id.y >= kPairs) return;
  int pair = id.z * kPolarSize + id.y * SAMPLES;
  vec2 up = polar[pair + id.x];
  vec2 down = polar[pair + (SAMPLES - id.x) % SAMPLES];

  ivec2 pitch = FOR_PRODUCTS == 1 ? ivec2(2 * kPairs, 1) : ivec2(1, kFrequencies);
  int inner = (first + id.z) * kSpectrumSize + id.x * pitch.x + 2 * id.y * pitch.y;
  spectra[inner] = 0.5 * vec2(up.x + down.x, up.y - down.y);
  spectra[inner + pitch.y] = 0.5 * vec2(up.y + down.y, down.x - up.x);
}
