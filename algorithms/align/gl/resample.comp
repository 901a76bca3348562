// An invocation takes one sample of a pair of rings.

#include "algorithms/align/gl/rings.glsl"

layout(std430, binding = 0) readonly buffer Images {
  float images[];
};
layout(std430, binding = 1) writeonly buffer Polar {
  vec2 polar[];
};
layout(std430, binding = 2) readonly buffer Directions {
  vec2 directions[];
};

uniform int first;  // the tile's first polar image
uniform int shifts;
uniform float shift_step;

const ivec2 kSize = ivec2(COLUMNS, ROWS);

// The first of the pixels that a point lies between.
ivec2 cell(vec2 point) {
  return min(ivec2(point), kSize - 2);
}

float pixel(int image, ivec2 at) {
  return images[(image * ROWS + at.y) * COLUMNS + at.x];
}

float along_row(int image, ivec2 at, float across, float base) {
  float left = pixel(image, at);
  return (left - base) + across * (pixel(image, at + ivec2(1, 0)) - left);
}

float bilinear(int image, vec2 centre, vec2 away, float base) {
  ivec2 at = cell(centre + away);
  vec2 share = (centre - at) + away;
  float top = along_row(image, at, share.x, base);
  return top + share.y * (along_row(image, at + ivec2(0, 1), share.x, base) - top);
}

void main() {
  ivec3 id = ivec3(gl_GlobalInvocationID);  // the sample, the pair and the polar image
  if (id.x >= SAMPLES || id.y >= kPairs) return;
  int index = first + id.z;
  int image = index / (shifts * shifts);
  ivec2 steps = ivec2(index % shifts, index / shifts % shifts) - shifts / 2;
  vec2 centre = kSize / 2 + shift_step * steps;

  // The value of a pixel near the centre is subtracted, so that a flat image gives exactly 0.
  float base = pixel(image, cell(centre) + ivec2(1, 0));
  vec2 radius = radii(id.y);
  polar[id.z * kPolarSize + id.y * SAMPLES + id.x] =
      vec2(bilinear(image, centre, radius.x * directions[id.x], base),
           bilinear(image, centre, radius.y * directions[id.x], base));
}
