// Repeats one kind of operation, in four independent chains. `place` differs for every operation,
// so that the compiler can merge no two fetches.

uniform int rounds;

layout(binding = 0) uniform sampler2DArray image;
layout(binding = 1) uniform sampler3D volume;
layout(binding = 0, r32f) uniform writeonly image2DArray result;

float fetch(float place) {
  vec2 within_quad = vec2(gl_LocalInvocationID.x % 2, gl_LocalInvocationID.x / 2 % 2);
  vec3 point = vec3(vec2(place, 3.3) + within_quad, 3.3) / TEXTURE_SIDE;
#ifdef TRILINEAR
  return textureLod(volume, point, 0).r;
#else
  return textureLod(image, vec3(point.xy, 0), 0).r;
#endif
}

vec4 operate(vec4 values, float place) {
#ifdef FMA
  return fma(values, vec4(0.999), vec4(0.001));
#else
  return values + vec4(fetch(place), fetch(place + 0.02), fetch(place + 0.04), fetch(place + 0.06));
#endif
}

void main() {
  vec4 values = vec4(0, 1, 2, 3) + gl_LocalInvocationID.x;
  for (int round = 0; round < rounds; ++round) {
    for (int step = 0; step < STEPS_PER_ROUND; ++step) {
      values = operate(values, 2 + 0.001 * round + 0.08 * step);
    }
  }
  imageStore(result, ivec3(gl_GlobalInvocationID), vec4(dot(values, vec4(1))));
}
