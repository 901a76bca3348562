// The kernels that give a pixel, as ../kernels.hpp describes them.

#include "algorithms/motion/gl/pixel.glsl"

float reduce(ivec2 at) {
  Sum sum = 0;
  for (int tap = 0; tap < 25; ++tap) {
    sum += binomial(offset_in(5, tap)) * Sum(fetch(first, 2 * at + offset_in(5, tap)));
  }
  return shifted_down(sum, 8);
}

float expand(ivec2 at) {
  Sum coarse[9];
  for (int tap = 0; tap < 9; ++tap) coarse[tap] = to_expand(at / 2 + offset_in(3, tap));
  return expanded(coarse, at % 2);
}

float subtract(ivec2 at) {
  return inside(first, at) - inside(second, at);
}

float add(ivec2 at) {
  return inside(first, at) + inside(second, at);
}

float follow(ivec2 at) {
  float change[9];
  for (int tap = 0; tap < 9; ++tap) {
    change[tap] = fetch(first, at + offset_in(3, tap)) - fetch(second, at + offset_in(3, tap));
  }
  return inside(second, at) + temporal_step(change);
}

vec2 gradient_at(ivec2 at) {
  float guide[9];
  for (int tap = 0; tap < 9; ++tap) guide[tap] = fetch(first, at + offset_in(3, tap));
  return gradient(guide);
}

float gradient_across(ivec2 at) {
  return gradient_at(at).x;
}

float gradient_down(ivec2 at) {
  return gradient_at(at).y;
}

float smooth_and_add(ivec2 at) {
  float state[25];
  vec3 rows[5];
  for (int j = 0; j < 5; ++j) {
    vec3 row[5];
    for (int i = 0; i < 5; ++i) {
      ivec2 near = mirrored(at + ivec2(i, j) - 2, textureSize(second, 0).xy);
      state[5 * j + i] = inside(second, near);
      row[i] = vec3(inside(third, near), inside(fourth, near), 0);
    }
    rows[j] = sum_along(row);
  }
  return inside(first, at) + smoothed(state, sum_along(rows));
}
