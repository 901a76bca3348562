// What both shaders that fill the gaps work on.

#include "algorithms/grappa/gl/plan.glsl"

layout(std430, binding = 2) readonly buffer Weights { vec2 weights[]; };
layout(std430, binding = 3) readonly buffer Kept { ivec2 kept[]; };

bool in_slice(ivec3 at) {
  return at.y >= 0 && at.y < slice.lines && at.z >= 0 && at.z < slice.points;
}

// `point` counts from the first that is filled.
ivec3 place_at(int gap, int point) {
  return ivec3(0, gaps.first + gap * gaps.step, points.first + point);
}

bool is_missing(ivec3 place, int target) {
  ivec3 at = place + target_tap(target);
  if (target >= targets() || place.z >= points.end || !in_slice(at)) return false;
  return at.z < kept[at.y].x || at.z >= kept[at.y].y;
}
