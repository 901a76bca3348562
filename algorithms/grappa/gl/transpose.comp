// Transposes each coil's image. The sides are those of the target.

layout(std430, binding = 0) readonly buffer Source { vec2 source[]; };
layout(std430, binding = 1) writeonly buffer Target { vec2 target[]; };

uniform int width;
uniform int height;

void main() {
  ivec3 at = ivec3(gl_GlobalInvocationID);
  if (at.x >= width || at.y >= height) return;
  target[(at.z * height + at.y) * width + at.x] = source[(at.z * width + at.x) * height + at.y];
}
