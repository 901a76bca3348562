// Image pyramids, as pyramid.hpp describes them. Sums are whole numbers if INTEGER_SUMS is defined.

int mirrored(int at, int side) {
  if (at >= 0 && at < side) return at;
  int period = max(2 * side - 2, 1);
  int folded = abs(at) % period;
  return folded < side ? folded : period - folded;
}

ivec2 mirrored(ivec2 at, ivec2 sides) {
  return ivec2(mirrored(at.x, sides.x), mirrored(at.y, sides.y));
}

ivec2 beside_coarse(ivec2 at, ivec2 sides) {
  return min(abs(at), sides - 1);
}

#ifdef INTEGER_SUMS
#define Sum int

int as_term(float value) {
  return int(roundEven(value));
}

float shifted_down(int sum, int bits) {
  return float((sum + (1 << (bits - 1))) >> bits);
}
#else
#define Sum float

float as_term(float value) {
  return value;
}

float shifted_down(float sum, int bits) {
  return sum / float(1 << bits);
}
#endif

// The kernel's weight at that distance from its middle, and 0 past its ends.
int binomial(int offset) {
  const int kWeights[] = {6, 4, 1, 0};
  return kWeights[abs(offset)];
}

int binomial(ivec2 offset) {
  return binomial(offset.x) * binomial(offset.y);
}
