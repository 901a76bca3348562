// FFTs of up to 16 points in one invocation's registers.

// Without this, NVIDIA's compiler keeps the points in memory.
#pragma optionNV(unroll all)

const int kOwnPoints = 16;

vec2 own[kOwnPoints];

vec2 times(vec2 a, vec2 b) {
  return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// value · exp(−2πi · step / 16), for a step below 8. Unrolling removes the branches.
vec2 turned(vec2 value, int step) {
  if (step >= 4) value = vec2(value.y, -value.x);
  if (step % 4 == 1) return times(value, vec2(0.923879533, -0.382683432));
  if (step % 4 == 2) return 0.707106781 * vec2(value.x + value.y, value.y - value.x);
  if (step % 4 == 3) return times(value, vec2(0.382683432, -0.923879533));
  return value;
}

void butterflies(int span) {
  for (int pair = 0; pair < kOwnPoints / 2; ++pair) {
    int low = pair / span * 2 * span + pair % span;
    vec2 difference = own[low] - own[low + span];
    own[low] += own[low + span];
    own[low + span] = turned(difference, pair % span * (8 / span));
  }
}

int with_bits_reversed(int index, int radix) {
  return (index % 2 * 8 + index / 2 % 2 * 4 + index / 4 % 2 * 2 + index / 8) / (16 / radix);
}

// A forward FFT of each group of `radix` points.
void transform_own(int radix) {
  if (radix > 8) butterflies(8);
  if (radix > 4) butterflies(4);
  if (radix > 2) butterflies(2);
  if (radix > 1) butterflies(1);
  vec2 shuffled[kOwnPoints] = own;
  for (int i = 0; i < kOwnPoints; ++i) {
    own[i] = shuffled[i - i % radix + with_bits_reversed(i % radix, radix)];
  }
}

// Multiplies point i by root^i.
void twiddle_own(vec2 root) {
  vec2 powers[kOwnPoints];
  powers[1] = root;
  for (int i = 2; i < kOwnPoints; ++i) powers[i] = times(powers[i / 2], powers[i - i / 2]);
  for (int i = 1; i < kOwnPoints; ++i) own[i] = times(own[i], powers[i]);
}
