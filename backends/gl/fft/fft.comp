// One pass of Stockham's FFT over rows of LENGTH points. Earlier passes have left transforms of
// DONE points each. A work group merges POINTS of them into one, by a smaller Stockham FFT.

#include "backends/gl/fft/group_fft.glsl"

layout(std430, binding = 0) buffer Source {
  vec2 source[];
};
layout(std430, binding = 1) buffer Target {
  vec2 target[];
};

uniform int first_row;
uniform float imaginary_sign;  // −1 conjugates input and output, which inverts the transform.

void main() {
  uint row = (first_row + gl_WorkGroupID.y) * LENGTH;
  uint j = gl_WorkGroupID.x;
  uint k = j % DONE;
  vec2 conjugation = vec2(1, imaginary_sign);

  for (uint point = gl_LocalInvocationIndex; point < POINTS; point += kInvocations) {
    vec2 value = conjugation * source[row + j + point * (LENGTH / POINTS)];
    points[0][point] = DONE == 1 ? value : turn(value, k * point, DONE * POINTS);
  }
  transform_points();
  for (uint point = gl_LocalInvocationIndex; point < POINTS; point += kInvocations) {
    target[row + (j - k) * POINTS + k + point * DONE] = conjugation * points[kLastSide][point];
  }
}
