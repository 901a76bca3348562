// Gives each texel a voxel and the one above it, or with MIRRORED_PLANES its mirror image.

layout(binding = 0) uniform sampler3D volume;
layout(binding = 0, rg32f) uniform writeonly image2DArray pairs;

float voxel_at(ivec3 at) {
  return texelFetch(volume, clamp(at, ivec3(0), textureSize(volume, 0) - 1), 0).r;
}

vec2 pair_for(ivec3 texel) {
#ifdef MIRRORED_PLANES
  ivec3 size = textureSize(volume, 0);
  ivec3 at = texel.z < size.x ? texel.zxy : ivec3(texel.x, texel.z - size.x, texel.y);
  return vec2(voxel_at(at), voxel_at(ivec3(at.xy, size.z - 1 - at.z)));
#else
  return vec2(voxel_at(texel), voxel_at(texel + ivec3(0, 0, 1)));
#endif
}

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  if (all(lessThan(texel, imageSize(pairs)))) imageStore(pairs, texel, vec4(pair_for(texel), 0, 0));
}
