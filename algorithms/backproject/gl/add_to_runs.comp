// An invocation for a run of voxels along z, which stays in registers through all the views. With
// MIRRORED images, it takes the run's mirror image in z = 0 as well, from the same fetches.

#include "algorithms/backproject/gl/lookup.glsl"
#include "algorithms/backproject/gl/volume.glsl"

void main() {
  if (is_beside_volume()) return;
  int top = imageSize(volume).z - 1;
  int first_z = first_slice + int(gl_GlobalInvocationID.z) * RUN;
  int last_z = MIRRORED ? top / 2 : top;

  vec2 run[RUN];
  for (int k = 0; k < RUN; ++k) {
    int z = min(first_z + k, last_z);
    run[k] = vec2(load(z), MIRRORED ? load(top - z) : 0);
  }

  for (int view = 0; view < view_count; ++view) {
    Column column = column_of(project(view, ivec3(gl_GlobalInvocationID.xy, first_z)), per_z(view));
    for (int k = 0; k < RUN; ++k) run[k] += weighted_samples(view, column, k);
  }

  for (int k = 0; k < RUN; ++k) {
    int z = first_z + k;
    if (MIRRORED && z <= last_z) store(top - z, run[k].y);
    if (z <= last_z) store(z, run[k].x);
  }
}
