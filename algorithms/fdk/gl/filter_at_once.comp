// A work group takes a pair of rows there and back in its shared memory, so that each pixel is read
// once and written once. Conjugating what comes and goes inverts the second transform.

#include "algorithms/fdk/gl/row_pair.glsl"
#include "backends/gl/group_fft.glsl"

const vec2 kConjugation = vec2(1, -1);

void main() {
  int row = int(gl_WorkGroupID.x);
  int view = int(gl_WorkGroupID.y);
  int first = int(gl_LocalInvocationIndex);
  const int stride = int(kInvocations);

  for (int column = first; column < LENGTH; column += stride) {
    points[0][column] = column < COLUMNS ? weighted_pair(column, row, view) : vec2(0);
  }
  transform_points();
  for (int frequency = first; frequency < LENGTH; frequency += stride) {
    points[0][frequency] = response[frequency] * kConjugation * points[kLastSide][frequency];
  }
  transform_points();
  for (int column = first; column < COLUMNS; column += stride) {
    store_pair(column, row, view, kConjugation * points[kLastSide][column]);
  }
}
