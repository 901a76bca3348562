#version 450
layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y) in;
layout(std430, binding = 0) readonly buffer Image { float image[]; };
layout(std430, binding = 1) writeonly buffer Result { float result[]; };

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (at.x >= SIZE_X || at.y >= SIZE_Y) return;
  int pixel = at.y * SIZE_X + at.x;
  result[pixel] = image[pixel] + 1;
}
