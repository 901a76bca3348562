// An invocation for each pixel of a band, in a line. The group loads a batch of traps together.

#include "algorithms/hologram/gl/kernel_args.glsl"

layout(binding = 0, r32f) uniform writeonly image2DArray phases;

uniform int first_row;

const int kBatch = 256;
shared Wave batch_waves[kBatch];
shared vec2 batch_drives[kBatch];

void main() {
  int index = int(gl_GlobalInvocationID.x);
  ivec2 pixel = ivec2(index % COLUMNS, first_row + index / COLUMNS);
  vec2 sum = vec2(0);
  for (int first = 0; first < count; first += kBatch) {
    int traps = min(kBatch, count - first);
    barrier();
    for (uint k = gl_LocalInvocationIndex; k < traps; k += gl_WorkGroupSize.x) {
      batch_waves[k] = waves[first + k];
      batch_drives[k] = drives[first + k];
    }
    barrier();
    for (int k = 0; k < traps; ++k) sum = add_wave(sum, batch_waves[k], batch_drives[k], pixel);
  }
  if (pixel.y < ROWS) imageStore(phases, ivec3(pixel, 0), vec4(phase_of(sum, pixel)));
}
