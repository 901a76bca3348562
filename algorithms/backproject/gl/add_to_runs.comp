// An invocation for a run of voxels along z, as in cuda/runs.cuh. With MIRRORED or OPPOSED images,
// each voxel has a twin that takes the second value of the same fetches.

#include "algorithms/backproject/gl/lookup.glsl"
#include "algorithms/backproject/gl/volume.glsl"

// The ThreadOrder of ../runs.hpp.
uniform int is_along_y;
uniform float slope;

vec2 sums[RUN];

// Returns false if this invocation has none.
bool find_line(ivec2 size, out ivec2 line) {
  ivec2 sides = is_along_y != 0 ? size.yx : size;
  ivec2 place = ivec2(gl_GlobalInvocationID.xy);
  bool is_inside = all(lessThan(place, sides));
  int shear = int(roundEven(slope * (place.x % 4)));
  if (shear != 0) place.y = (place.y + shear + 3 * sides.y) % sides.y;

  line = is_along_y != 0 ? place.yx : place;
  ivec2 far = sides - 1 - place;
  bool comes_first = place.x < far.x || (place.x == far.x && place.y <= far.y);
  return is_inside && (!OPPOSED || comes_first);
}

ivec3 twin_of(ivec3 voxel, ivec3 size) {
  return OPPOSED ? ivec3(size.xy - 1 - voxel.xy, voxel.z) : ivec3(voxel.xy, size.z - 1 - voxel.z);
}

// Returns whether any view sees the run.
bool add_samples(ivec3 first) {
  bool is_seen = false;
  for (int view = 0; view < view_count; ++view) {
    Column column = column_of(project(view, first), per_z(view));
    if (!reaches(column, RUN)) continue;
    is_seen = true;
    for (int k = 0; k < RUN; ++k) sums[k] += weighted_samples(view, column, k);
  }
  return is_seen;
}

void add_sums(ivec3 first, ivec3 size) {
  const bool kHasTwins = MIRRORED || OPPOSED;
  int last_z = MIRRORED ? (size.z - 1) / 2 : size.z - 1;
  vec2 old[RUN];
  for (int k = 0; k < RUN; ++k) {
    ivec3 voxel = ivec3(first.xy, min(first.z + k, last_z));
    old[k] = vec2(load(voxel), kHasTwins ? load(twin_of(voxel, size)) : 0);
  }
  for (int k = 0; k < RUN; ++k) {
    ivec3 voxel = first + ivec3(0, 0, k);
    ivec3 twin = twin_of(voxel, size);
    if (voxel.z <= last_z) add(voxel, old[k].x, sums[k].x);
    if (voxel.z <= last_z && kHasTwins && twin != voxel) add(twin, old[k].y, sums[k].y);
  }
}

void main() {
  ivec3 size = imageSize(volume);
  ivec2 line;
  if (!find_line(size.xy, line)) return;
  ivec3 first = ivec3(line, first_slice + int(gl_GlobalInvocationID.z) * RUN);

  for (int k = 0; k < RUN; ++k) sums[k] = vec2(0);
  bool is_seen = false;
  if (OPPOSED) {
    is_seen = add_samples(twin_of(first, size));
    for (int k = 0; k < RUN; ++k) sums[k] = sums[k].yx;
  }
  if (add_samples(first)) is_seen = true;
  // A later pass may have to clamp what an earlier one has left.
  if (is_seen || first_image > 0) add_sums(first, size);
}
