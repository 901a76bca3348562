// A step's operands, and the sums at one pixel, as ../kernels.hpp and ../pixel.hpp describe them.
// A function cannot be handed an image, so these take its values around the pixel, row by row.

#include "algorithms/pyramid/pyramid.glsl"

layout(binding = 0) uniform sampler2DArray first;
layout(binding = 1) uniform sampler2DArray second;
layout(binding = 2) uniform sampler2DArray third;
layout(binding = 3) uniform sampler2DArray fourth;

uniform float per_noise;

float inside(sampler2DArray image, ivec2 at) {
  return texelFetch(image, ivec3(at, 0), 0).r;
}

float fetch(sampler2DArray image, ivec2 at) {
  return inside(image, mirrored(at, textureSize(image, 0).xy));
}

Sum to_expand(ivec2 at) {
  return as_term(inside(first, beside_coarse(at, textureSize(first, 0).xy)));
}

ivec2 offset_in(int side, int tap) {
  return ivec2(tap % side, tap / side) - side / 2;
}

// One of the four fine pixels of a coarse one.
float expanded(Sum coarse[9], ivec2 corner) {
  Sum sum = 0;
  for (int tap = 0; tap < 9; ++tap) sum += binomial(2 * offset_in(3, tap) - corner) * coarse[tap];
  return shifted_down(sum, 6);
}

float temporal_step(float change[9]) {
  float squares = 0;
  for (int tap = 0; tap < 9; ++tap) {
    precise float scaled = per_noise * change[tap];
    squares += scaled * scaled;
  }
  return (0.2 + 0.8 * clamp(sqrt(squares / 9) - 1, 0.0, 1.0)) * change[4];
}

vec2 gradient(float image[9]) {
  precise float across = (image[2] - image[0]) + (image[8] - image[6]) + 2 * (image[5] - image[3]);
  precise float down = (image[6] - image[0]) + (image[8] - image[2]) + 2 * (image[7] - image[1]);
  return clamp(per_noise / 8 * vec2(across, down), -exp2(40.0), exp2(40.0));
}

// A tensor is (x, y, rest).
vec3 sum_along(vec3 tensors[5]) {
  vec2 entries = vec2(0);
  for (int i = 0; i < 5; ++i) entries += binomial(i - 2) * tensors[i].x * tensors[i].xy;
  float slope = entries.y / (entries.x + 1e-20);
  float rest = 0;
  for (int i = 0; i < 5; ++i) {
    precise float aside = tensors[i].y - slope * tensors[i].x;
    rest += binomial(i - 2) * (aside * aside + tensors[i].z);
  }
  return vec3(sqrt(entries.x) * vec2(1, slope), rest);
}

float weight_at(int x, int y, vec3 sum) {
  precise float rise = x * sum.x + y * sum.y;
  float remoteness = (x * x + y * y) / (2 * 1.5 * 1.5);
  return exp(-min(remoteness + (rise * rise + y * y * sum.z) * (2.0 / 256), 20.0));
}

// pair() and line() return the sum of weighted values as x, and the sum of weights as y.
vec2 pair(float band[25], int x, int y, float weight) {
  return weight * vec2(band[12 + 5 * y + x] + band[12 - 5 * y - x], 2);
}

vec2 line(float band[25], int x, int y, vec3 sum) {
  float weight = weight_at(x, y, sum);
  return pair(band, x, y, weight) + pair(band, 2 * x, 2 * y, (weight * weight) * (weight * weight));
}

float smoothed(float band[25], vec3 sum) {
  vec2 total = vec2(band[12], 1) + line(band, 1, 0, sum) + line(band, 0, 1, sum);
  for (int side = -1; side <= 1; side += 2) {
    total += line(band, 1, side, sum);
    total += pair(band, 2, side, weight_at(2, side, sum));
    total += pair(band, side, 2, weight_at(side, 2, sum));
  }
  return total.x / total.y;
}
