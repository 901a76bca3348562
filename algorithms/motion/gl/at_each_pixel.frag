// A fragment for each pixel.

#include "algorithms/motion/gl/kernels.glsl"

layout(location = 0) out float target;

void main() {
  target = KERNEL(ivec2(gl_FragCoord.xy));
}
