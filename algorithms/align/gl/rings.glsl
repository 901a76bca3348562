// Polar images and correlations, as ../rings.hpp and ../correlation.hpp describe them.

const int kPairs = (RINGS + 1) / 2;
const int kFrequencies = SAMPLES / 2 + 1;
const int kPolarSize = kPairs * SAMPLES;
const int kSpectrumSize = 2 * kPairs * kFrequencies;

vec2 radii(int pair) {
  int inner = 2 * pair + 1;
  return vec2(inner, inner < RINGS ? inner + 1 : 0);
}
