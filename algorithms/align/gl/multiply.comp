// The sum over rings as a matrix product for each frequency. A work group takes a square of polar
// images by references, whose rings pass through shared memory, and an invocation keeps a patch of
// its sums in registers.

#include "algorithms/align/gl/rings.glsl"

// Both are [image][frequency][pair of rings].
layout(std430, binding = 0) readonly buffer Particles {
  vec4 particles[];
};
layout(std430, binding = 1) readonly buffer References {
  vec4 references[];
};
layout(std430, binding = 2) writeonly buffer Products {
  vec4 products[];  // [polar image][frequency][reference]
};

uniform int count;  // of polar images
uniform int pairs;  // not a constant, so that the loop over them is not unrolled

// Without this, NVIDIA's compiler keeps the sums in memory.
#pragma optionNV(unroll all)

const int kLanes = int(gl_WorkGroupSize.x);
const int kSide = kLanes * PATCH;
const int kDepth = kLanes / PATCH;  // Each invocation loads one pair of each factor.
const int kPitch = kSide + 2;       // avoids shared-memory bank conflicts

// Two halves take turns, so that a step needs only one barrier.
shared vec4 lefts[2 * kDepth * kPitch];
shared vec4 rights[2 * kDepth * kPitch];

vec4 sums[PATCH * PATCH];

int own_line = int(gl_LocalInvocationIndex) / kDepth;
int own_depth = int(gl_LocalInvocationIndex) % kDepth;

// Rows and columns past the end are clamped to the last.
void load_pairs(ivec3 corner, int first_pair, out vec4 left, out vec4 right) {
  int at = corner.z * kPairs + min(first_pair + own_depth, kPairs - 1);
  int image = min(corner.y + own_line, count - 1);
  int reference = min(corner.x + own_line, REFERENCES - 1);
  left = particles[image * kFrequencies * kPairs + at];
  right = references[reference * kFrequencies * kPairs + at];
}

// The reference and the image of a sum. An invocation's images are neighbours, so that whole warps
// can rest in a square that reaches past the last image.
ivec2 in_square(int sum) {
  ivec2 lane = ivec2(gl_LocalInvocationID.xy);
  return ivec2(lane.x + sum % PATCH * kLanes, lane.y * PATCH + sum / PATCH);
}

void add_pair(int depth) {
  ivec2 first = depth * kPitch + in_square(0);
  for (int i = 0; i < PATCH * PATCH; ++i) {
    vec4 particle = lefts[first.y + i / PATCH];
    vec4 reference = rights[first.x + i % PATCH * kLanes];
    sums[i] = fma(particle.zzww, reference.zwzw, fma(particle.xxyy, reference.xyxy, sums[i]));
  }
}

// The next pairs are loaded while the present ones are multiplied.
void main() {
  ivec3 corner = ivec3(gl_WorkGroupID) * ivec3(kSide, kSide, 1);
  for (int i = 0; i < PATCH * PATCH; ++i) sums[i] = vec4(0);
  bool has_images = corner.y + in_square(0).y < count;
  vec4 left;
  vec4 right;
  load_pairs(corner, 0, left, right);
  for (int first_pair = 0; first_pair < pairs; first_pair += kDepth) {
    int first_depth = first_pair % (2 * kDepth);
    int own_place = (first_depth + own_depth) * kPitch + own_line;
    lefts[own_place] = first_pair + own_depth < kPairs ? left : vec4(0);
    rights[own_place] = right;
    barrier();
    load_pairs(corner, first_pair + kDepth, left, right);
    if (has_images) {
      for (int depth = 0; depth < kDepth; ++depth) add_pair(first_depth + depth);
    }
  }

  for (int i = 0; i < PATCH * PATCH; ++i) {
    ivec2 at = corner.xy + in_square(i);
    if (at.x < REFERENCES && at.y < count) {
      products[(at.y * kFrequencies + corner.z) * REFERENCES + at.x] = sums[i];
    }
  }
}
