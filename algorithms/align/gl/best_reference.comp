// A work group picks the best of one polar image's peaks, of which each reference has one.

#include "algorithms/align/gl/highest.glsl"

layout(std430, binding = 0) readonly buffer Candidates {
  Peak candidates[];
};
layout(std430, binding = 1) writeonly buffer Peaks {
  Peak peaks[];
};

uniform int first;  // the tile's first polar image

void main() {
  int image = int(gl_WorkGroupID.x);
  for (int i = int(gl_LocalInvocationIndex); i < REFERENCES; i += kGroupSize) {
    consider(candidates[image * REFERENCES + i].score, i);
  }
  int best = index_of_highest();
  if (gl_LocalInvocationIndex == 0) peaks[first + image] = candidates[image * REFERENCES + best];
}
