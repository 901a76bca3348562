// The slides' way: an invocation for each pixel.

#include "algorithms/morphon/gl/kernels.glsl"

void main() {
  ivec3 at = ivec3(gl_GlobalInvocationID);
  if (in_grid(at)) KERNEL(at);
}
