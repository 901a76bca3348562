// The volume that a compute shader adds to, as a 3D texture or as layers.

layout(binding = 0, r32f) uniform VOLUME_IMAGE volume;

uniform int first_slice;  // of this dispatch
uniform float lowest;

bool is_beside_volume() {
  return any(greaterThanEqual(ivec2(gl_GlobalInvocationID.xy), imageSize(volume).xy));
}

float load(ivec3 voxel) {
  return imageLoad(volume, voxel).r;
}

// Where a clamp holds the air at zero, many voxels need no store.
void add(ivec3 voxel, float old, float gain) {
  float sum = old + gain < lowest ? lowest : old + gain;
  if (sum != old) imageStore(volume, voxel, vec4(sum));
}
