// The sum over traps for a tile of pixels: the rows' driven phasors times the columns' phasors.

#include "algorithms/hologram/gl/kernel_args.glsl"
#include "backends/gl/tile_product.glsl"

layout(binding = 0, r32f) uniform writeonly image2DArray phases;
layout(std430, binding = 6) writeonly buffer Wavefront {
  vec2 wavefront[];
};

uniform int first_row;  // of this dispatch

int row_of(int k) {
  return first_row + int(gl_GlobalInvocationID.y) * kPatch + k;
}

vec2 column_factor(int trap, int k) {
  return phasor_of(across(waves[trap], column_of(k)));
}

vec2 row_factor(int trap, int k) {
  return times(drives[trap], phasor_of(down(waves[trap], row_of(k))));
}

void store(ivec2 pixel, vec2 sum) {
  if (pixel.x >= COLUMNS || pixel.y >= ROWS) return;
  if (is_last) {
    imageStore(phases, ivec3(pixel, 0), vec4(phase_of(sum, pixel)));
  } else {
    wavefront[index_of(pixel)] = beam_at(pixel) * direction(sum);
  }
}

void main() {
  multiply(0, count);
  for (int y = 0; y < kPatch; ++y) {
    for (int x = 0; x < kPatch; ++x) store(ivec2(column_of(x), row_of(y)), sum_at(y, x));
  }
}
