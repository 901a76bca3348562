// An invocation for each voxel, and the whole matrix product for each view.

#include "algorithms/backproject/gl/lookup.glsl"
#include "algorithms/backproject/gl/volume.glsl"

void main() {
  if (is_beside_volume()) return;
  ivec3 voxel = ivec3(gl_GlobalInvocationID) + ivec3(0, 0, first_slice);
  float sum = 0;
  for (int view = 0; view < view_count; ++view) sum += weighted_sample(view, project(view, voxel));
  add(voxel, load(voxel), sum);
}
