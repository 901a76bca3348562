#include "harness/live/place.glsl"

layout(binding = 0) uniform sampler2DArray planes;

out vec4 colour;

void main() {
  ivec2 texel = texel_of(textureSize(planes, 0).xy);
  for (int plane = 0; plane < 3; ++plane) {
    colour[plane] = texelFetch(planes, ivec3(texel, plane), 0).r;
  }
  colour.a = 1;
}
