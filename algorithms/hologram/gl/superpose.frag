#include "algorithms/hologram/gl/kernel_args.glsl"

out float phase;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec2 sum = vec2(0);
  for (int trap = 0; trap < count; ++trap) sum = add_wave(sum, waves[trap], drives[trap], pixel);
  phase = phase_of(sum, pixel);
}
