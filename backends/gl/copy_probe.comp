// Copies one buffer to another, sixteen bytes per invocation.

layout(binding = 0, std430) readonly buffer Source { vec4 source[]; };
layout(binding = 1, std430) writeonly buffer Target { vec4 target[]; };

void main() {
  uint row_length = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  uint at = gl_GlobalInvocationID.y * row_length + gl_GlobalInvocationID.x;
  target[at] = source[at];
}
