// The volume that a compute shader adds to, as a 3D texture or as layers.

layout(binding = 0, r32f) uniform VOLUME_IMAGE volume;

uniform int first_slice;  // of this dispatch
uniform float lowest;

bool is_beside_volume() {
  return any(greaterThanEqual(ivec2(gl_GlobalInvocationID.xy), imageSize(volume).xy));
}

float load(int z) {
  return imageLoad(volume, ivec3(gl_GlobalInvocationID.xy, z)).r;
}

void store(int z, float value) {
  imageStore(volume, ivec3(gl_GlobalInvocationID.xy, z), vec4(value < lowest ? lowest : value));
}
