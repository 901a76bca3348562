// An invocation for each line along z, for one view. Only the product's z term changes on the way.

#include "algorithms/backproject/gl/lookup.glsl"
#include "algorithms/backproject/gl/volume.glsl"

void main() {
  if (is_beside_volume()) return;
  vec3 first = project(0, ivec3(gl_GlobalInvocationID.xy, 0));
  int end = min(first_slice + RUN, imageSize(volume).z);
  for (int z = first_slice; z < end; ++z) {
    ivec3 voxel = ivec3(gl_GlobalInvocationID.xy, z);
    add(voxel, load(voxel), weighted_sample(0, first + z * per_z(0)));
  }
}
