// Gives each texel a voxel and the one above it, or in planes its mirror image or its opposite.

layout(binding = 0) uniform sampler3D volume;
layout(binding = 0, rg32f) uniform writeonly image2DArray pairs;

float voxel_at(ivec3 at) {
  return texelFetch(volume, clamp(at, ivec3(0), textureSize(volume, 0) - 1), 0).r;
}

ivec3 partner_of(ivec3 at, ivec3 size) {
#if defined(MIRRORED)
  return ivec3(at.xy, size.z - 1 - at.z);
#elif defined(OPPOSED)
  return ivec3(size.xy - 1 - at.xy, at.z);
#else
  return at + ivec3(0, 0, 1);
#endif
}

vec2 pair_for(ivec3 texel) {
  ivec3 size = textureSize(volume, 0);
#ifdef PLANES
  ivec3 at = texel.z < size.x ? texel.zxy : ivec3(texel.x, texel.z - size.x, texel.y);
#else
  ivec3 at = texel;
#endif
  return vec2(voxel_at(at), voxel_at(partner_of(at, size)));
}

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  if (all(lessThan(texel, imageSize(pairs)))) imageStore(pairs, texel, vec4(pair_for(texel), 0, 0));
}
