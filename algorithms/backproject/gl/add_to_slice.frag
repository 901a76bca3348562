// A fragment for each voxel of one slice, for one view. Blending adds it to the volume.

#include "algorithms/backproject/gl/lookup.glsl"

uniform int slice;
layout(location = 0) out float gain;

void main() {
  gain = weighted_sample(0, project(0, ivec3(gl_FragCoord.xy, slice)));
}
