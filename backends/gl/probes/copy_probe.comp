// Copies one buffer to another. Each invocation has four loads in flight, a work group apart.

layout(binding = 0, std430) restrict readonly buffer Source { vec4 source[]; };
layout(binding = 1, std430) restrict writeonly buffer Target { vec4 target[]; };

void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint first = 4 * group * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
  vec4 values[4];
  for (uint i = 0; i < 4; ++i) values[i] = source[first + i * gl_WorkGroupSize.x];
  for (uint i = 0; i < 4; ++i) target[first + i * gl_WorkGroupSize.x] = values[i];
}
