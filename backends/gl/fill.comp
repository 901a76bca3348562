layout(binding = 0) uniform writeonly IMAGE target;
layout(binding = 1, r32f) uniform readonly IMAGE source;

uniform bool copies;

// A store beyond the image has no effect.
void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  imageStore(target, texel, copies ? imageLoad(source, texel) : vec4(0));
}
