// A work group filters a pair of rows. This is cuda/filter_at_once.cuh in GLSL; see there.

#include "algorithms/fdk/gl/row_pair.glsl"
#include "backends/gl/fft/register_fft.glsl"

layout(std430, binding = 2) readonly buffer Roots {
  vec2 roots[];
};

const int kThreads = LENGTH / kOwnPoints;
const int kLastRadix = kThreads / kOwnPoints;
const vec2 kConjugation = vec2(1, -1);

shared vec2 exchanged[LENGTH];

// Shared memory has no room for padding, so indices are swizzled to avoid bank conflicts.
uint slot_of(int point, int stride) {
  uint offset = gl_LocalInvocationIndex % stride;
  uint place = (gl_LocalInvocationIndex - offset) * kOwnPoints + offset + point * stride;
  return place ^ (place / 16 % 16);
}

void exchange_points(int stride, int next_stride) {
  for (int i = 0; i < kOwnPoints; ++i) exchanged[slot_of(i, stride)] = own[i];
  barrier();
  for (int i = 0; i < kOwnPoints; ++i) own[i] = exchanged[slot_of(i, next_stride)];
}

void twiddle(int stride) {
  twiddle_own(roots[gl_LocalInvocationIndex % stride * (kThreads / stride)]);
}

void convolve() {
  transform_own(kOwnPoints);
  twiddle(kThreads);
  exchange_points(kThreads, kLastRadix);
  transform_own(kOwnPoints);
  twiddle(kLastRadix);
  exchange_points(kLastRadix, 1);
  transform_own(kLastRadix);

  for (int i = 0; i < kOwnPoints; ++i) {
    own[i] *= response[i * kThreads + gl_LocalInvocationIndex] * kConjugation;
  }

  transform_own(kLastRadix);
  exchange_points(1, kLastRadix);
  twiddle(kLastRadix);
  transform_own(kOwnPoints);
  exchange_points(kLastRadix, kThreads);
  twiddle(kThreads);
  transform_own(kOwnPoints);
}

// Leaves the conjugate of the filtered pair in `own`.
void filter_pair(int row, int view) {
  for (int i = 0; i < kOwnPoints; ++i) own[i] = vec2(0);
  for (int i = 0; i < kOwnPoints / 2; ++i) {
    int column = i * kThreads + int(gl_LocalInvocationIndex);
    if (column < COLUMNS) own[i] = weighted_pair(column, row, view);
  }
  convolve();
}

void main() {
  int row = int(gl_WorkGroupID.x);
  int view = int(gl_WorkGroupID.y);
  vec2 far[kOwnPoints / 2];
  if (OPPOSED) {
    filter_pair(row, int(gl_NumWorkGroups.y) + view);
    for (int i = 0; i < kOwnPoints / 2; ++i) far[i] = kConjugation * own[i];
  }
  filter_pair(row, view);

  for (int i = 0; i < kOwnPoints / 2; ++i) {
    int column = i * kThreads + int(gl_LocalInvocationIndex);
    if (column >= COLUMNS) continue;
    if (OPPOSED) {
      store_opposed_pairs(column, row, view, kConjugation * own[i], far[i]);
    } else {
      store_pair(column, row, view, kConjugation * own[i]);
    }
  }
}
