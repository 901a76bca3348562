// The same arithmetic per pixel as a fragment shader and as a compute shader, with no texture.

uniform int iterations;

float churn(vec2 pixel) {
  vec2 state = pixel / 4096.0;
  for (int i = 0; i < iterations; ++i) state = state.yx * state + 0.2;
  return state.x + state.y;
}

#ifdef FRAGMENT

layout(location = 0) out float result;

void main() {
  result = churn(gl_FragCoord.xy);
}

#else

layout(binding = 0, r32f) uniform writeonly image2DArray result;

void main() {
  imageStore(result, ivec3(gl_GlobalInvocationID), vec4(churn(gl_GlobalInvocationID.xy + 0.5)));
}

#endif
