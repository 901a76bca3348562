// Gives each texel a voxel and the one above it.

layout(binding = 0) uniform sampler3D volume;
layout(binding = 0, rg32f) uniform writeonly image2DArray pairs;

void main() {
  ivec3 size = textureSize(volume, 0);
  ivec3 voxel = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(voxel, size))) return;

  ivec3 above = ivec3(voxel.xy, min(voxel.z + 1, size.z - 1));
  vec2 pair = vec2(texelFetch(volume, voxel, 0).r, texelFetch(volume, above, 0).r);
  imageStore(pairs, voxel, vec4(pair, 0, 0));
}
