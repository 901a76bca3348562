// The image's pixel, as ../kernels.hpp describes it.

layout(std430, binding = 0) readonly buffer Images { vec2 images[]; };
layout(std430, binding = 1) writeonly buffer Image { float image[]; };

uniform int width;
uniform int height;
uniform int coils;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  ivec2 sides = ivec2(width, height);
  if (any(greaterThanEqual(at, sides))) return;
  ivec2 shifted = (at + (sides + 1) / 2) % sides;
  double squares = 0;
  for (int coil = 0; coil < coils; ++coil) {
    dvec2 value = images[(coil * height + shifted.y) * width + shifted.x];
    squares += dot(value, value);
  }
  image[at.y * width + at.x] = float(sqrt(squares / (width * height)));
}
