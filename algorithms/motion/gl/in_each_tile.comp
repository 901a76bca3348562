// The fused kernels, as ../tiles.hpp describes them: a work group for each tile.

#include "algorithms/motion/gl/pixel.glsl"

layout(binding = 0, r32f) uniform writeonly image2DArray target;

const int kInvocations = int(gl_WorkGroupSize.x * gl_WorkGroupSize.y);
const int kMargin = 4;
const ivec2 kTile = ivec2(TILE_WIDTH, TILE_HEIGHT);
const ivec2 kPatch = kTile + 2 * kMargin;
const ivec2 kCoarsePatch = kPatch / 2 + 2;

// Which patch holds what. Some patches are reused.
const int kExpanded = 0;
const int kState = 1;
const int kChange = 1;
const int kGuide = 2;
const int kSlopeX = 3;
const int kSlopeY = 4;
const ivec3 kTensor = ivec3(kGuide, 5, 6);

#ifdef UPDATE
const int kPatches = 2;
#else
const int kPatches = 7;
#endif

shared Sum coarse[kCoarsePatch.x * kCoarsePatch.y];
shared float patches[kPatches * kPatch.x * kPatch.y];

ivec2 corner = ivec2(gl_WorkGroupID.xy) * kTile;
ivec2 sides = imageSize(target).xy;

int index_in(int which, ivec2 at) {
  ivec2 within = at - corner + kMargin;
  return (which * kPatch.y + within.y) * kPatch.x + within.x;
}

int coarse_index(ivec2 at) {
  ivec2 within = at - corner / 2 + kMargin / 2 + 1;
  return within.y * kCoarsePatch.x + within.x;
}

#define PATCH(which, at) patches[index_in(which, at)]

// Distributes a box's pixels over the work group.
#define FOR_EACH(i, box) \
  for (int i = int(gl_LocalInvocationIndex); i < (box).x * (box).y; i += kInvocations)

ivec2 place_in(ivec2 box, int i) {
  return ivec2(i % box.x, i / box.x);
}

// The i-th pixel of the tile grown by `reach`.
ivec2 pixel(int i, ivec2 reach) {
  return corner - reach + place_in(kTile + 2 * reach, i);
}

bool is_near_image(ivec2 at, ivec2 reach) {
  return all(greaterThanEqual(at, -reach)) && all(lessThan(at, sides + reach));
}

bool is_in_image(ivec2 at) {
  return is_near_image(at, ivec2(0));
}

void expand(int reach) {
  ivec2 quads = kTile / 2 + reach;
  ivec2 start = (corner - reach) / 2;
  FOR_EACH(i, quads + 2) {
    ivec2 at = start - 1 + place_in(quads + 2, i);
    coarse[coarse_index(at)] = to_expand(at);
  }
  barrier();
  FOR_EACH(i, quads) {
    ivec2 at = start + place_in(quads, i);
    Sum near[9];
    for (int tap = 0; tap < 9; ++tap) near[tap] = coarse[coarse_index(at + offset_in(3, tap))];
    for (int k = 0; k < 4; ++k) {
      ivec2 part = place_in(ivec2(2), k);
      PATCH(kExpanded, 2 * at + part) = expanded(near, part);
    }
  }
  barrier();
}

// Waits until two patches (possibly the same) are written, and mirrors them at the image's edges.
void mirror(int one, int other, int reach) {
  barrier();
  if (!is_in_image(corner - reach) || !is_in_image(corner + kTile + reach - 1)) {
    FOR_EACH(i, kTile + 2 * reach) {
      ivec2 at = pixel(i, ivec2(reach));
      if (is_in_image(at) || !is_near_image(at, ivec2(reach))) continue;
      PATCH(one, at) = PATCH(one, mirrored(at, sides));
      PATCH(other, at) = PATCH(other, mirrored(at, sides));
    }
  }
  barrier();
}

#ifdef UPDATE
void main() {
  expand(2);
  FOR_EACH(i, kTile + 2) {
    ivec2 at = pixel(i, ivec2(1));
    if (!is_in_image(at)) continue;
    PATCH(kChange, at) = inside(third, at) - PATCH(kExpanded, at) - inside(second, at);
  }
  mirror(kChange, kChange, 1);
  FOR_EACH(i, kTile) {
    ivec2 at = pixel(i, ivec2(0));
    if (!is_in_image(at)) continue;
    float change[9];
    for (int tap = 0; tap < 9; ++tap) change[tap] = PATCH(kChange, at + offset_in(3, tap));
    imageStore(target, ivec3(at, 0), vec4(inside(second, at) + temporal_step(change)));
  }
}
#else
void make_guide() {
  FOR_EACH(i, kTile + 6) {
    ivec2 at = pixel(i, ivec2(3));
    if (!is_in_image(at)) continue;
    PATCH(kState, at) = inside(second, at);
    PATCH(kGuide, at) = PATCH(kExpanded, at) + inside(second, at);
  }
  mirror(kState, kGuide, 3);
}

void make_slopes() {
  FOR_EACH(i, kTile + 4) {
    ivec2 at = pixel(i, ivec2(2));
    if (!is_in_image(at)) continue;
    float guide[9];
    for (int tap = 0; tap < 9; ++tap) guide[tap] = PATCH(kGuide, at + offset_in(3, tap));
    vec2 slope = gradient(guide);
    PATCH(kSlopeX, at) = slope.x;
    PATCH(kSlopeY, at) = slope.y;
  }
  mirror(kSlopeX, kSlopeY, 2);
}

void make_tensors_along_rows() {
  FOR_EACH(i, kTile + ivec2(0, 4)) {
    ivec2 at = pixel(i, ivec2(0, 2));
    if (!is_near_image(at, ivec2(0, 2))) continue;
    vec3 row[5];
    for (int tap = 0; tap < 5; ++tap) {
      ivec2 near = at + ivec2(tap - 2, 0);
      row[tap] = vec3(PATCH(kSlopeX, near), PATCH(kSlopeY, near), 0);
    }
    vec3 sum = sum_along(row);
    for (int entry = 0; entry < 3; ++entry) PATCH(kTensor[entry], at) = sum[entry];
  }
  barrier();
}

vec3 tensor_at(ivec2 at) {
  return vec3(PATCH(kTensor.x, at), PATCH(kTensor.y, at), PATCH(kTensor.z, at));
}

void main() {
  expand(4);
  make_guide();
  make_slopes();
  make_tensors_along_rows();
  FOR_EACH(i, kTile) {
    ivec2 at = pixel(i, ivec2(0));
    if (!is_in_image(at)) continue;
    vec3 rows[5];
    for (int tap = 0; tap < 5; ++tap) rows[tap] = tensor_at(at + ivec2(0, tap - 2));
    vec3 sum = sum_along(rows);
    float state[25];
    for (int tap = 0; tap < 25; ++tap) state[tap] = PATCH(kState, at + offset_in(5, tap));
    imageStore(target, ivec3(at, 0), vec4(PATCH(kExpanded, at) + smoothed(state, sum)));
  }
}
#endif
