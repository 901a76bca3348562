// Filtering through shared memory: cuda/after_filter.cuh, which explains it, in GLSL.

#include "algorithms/morphon/gl/kernels.glsl"

// Without this, NVIDIA's compiler keeps the sums in memory.
#pragma optionNV(unroll all)

const int kOwn = D == 2 ? 1 : kRun;
const ivec3 kMargin = ivec3(1, 1, D - 2) * kReach;
const ivec3 kTile = ivec3(gl_WorkGroupSize.xy, kOwn) + 2 * kMargin;
const int kTileSize = kTile.x * kTile.y * kTile.z;
const int kInvocations = int(gl_WorkGroupSize.x * gl_WorkGroupSize.y);

layout(std140, binding = 0) uniform FoldedTaps {
  vec4 taps[(kTapRows / 2 + 1) * kWidth * kFilters / 2];  // of two filters each
};

shared float tile[kTileSize];

void load_tile(ivec3 corner) {
  for (int i = int(gl_LocalInvocationIndex); i < kTileSize; i += kInvocations) {
    ivec3 at = corner + ivec3(i % kTile.x, i / kTile.x % kTile.y, i / kTile.x / kTile.y);
    tile[i] = source[shape.source_offset + clamped_index(grid, at)];
  }
  barrier();
}

// A volume has too many rows to unroll, so their count is hidden from the compiler.
int folded_rows() {
  return 1 + (D == 2 ? kReach : shape.radius * (kWidth + 1));
}

void main() {
  ivec3 first = ivec3(gl_GlobalInvocationID) * ivec3(1, 1, kOwn);
  ivec3 in_tile = ivec3(gl_LocalInvocationID) + kMargin;
  load_tile(first - in_tile);
  if (!in_grid(first)) return;

  const int kPairs = kFilters / 2;
  vec4 sums[kOwn * kPairs];
  for (int i = 0; i < kOwn * kPairs; ++i) sums[i] = vec4(0);
  for (int row = 0; row < folded_rows(); ++row) {
    for (int column = 0; column < kWidth; ++column) {
      int offset = index_in(kTile, offset_of_row(row)) + column;
      for (int z = 0; z < kOwn; ++z) {
        int middle = index_in(kTile, in_tile + ivec3(0, 0, z));
        vec2 folded = tile[middle - offset] + vec2(1, -1) * tile[middle + offset];
        for (int pair = 0; pair < kPairs; ++pair) {
          sums[z * kPairs + pair] += taps[(row * kWidth + column) * kPairs + pair] * folded.xyxy;
        }
      }
    }
  }
  for (int z = 0; z < kOwn; ++z) {
    Values responses;
    for (int i = 0; i < 2 * kFilters; ++i) responses[i] = sums[z * kPairs + i / 4][i % 4];
    if (in_grid(first + ivec3(0, 0, z))) KERNEL(first + ivec3(0, 0, z), responses);
  }
}
