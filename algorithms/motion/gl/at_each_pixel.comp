// An invocation for each pixel.

#include "algorithms/motion/gl/kernels.glsl"

layout(binding = 0, r32f) uniform writeonly image2DArray target;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(at, imageSize(target).xy))) return;
  imageStore(target, ivec3(at, 0), vec4(KERNEL(at)));
}
