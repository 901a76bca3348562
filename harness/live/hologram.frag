// Phases as the grey levels that a modulator is sent: LookUpTable::grey(), in GLSL.

#include "harness/live/place.glsl"

layout(binding = 0) uniform sampler2DArray phases;
layout(std430, binding = 0) readonly buffer Levels {
  float levels[];
};

out vec4 colour;

void main() {
  float radians = texelFetch(phases, ivec3(texel_of(textureSize(phases, 0).xy), 0), 0).r;
  int step = int(radians * (STEPS / 6.28318531) + 0.5) % STEPS;
  colour = vec4(vec3(levels[step] / 255), 1);
}
