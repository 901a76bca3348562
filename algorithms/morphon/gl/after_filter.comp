// The source comes through shared memory, and each folded tap serves a run of pixels along the last
// axis from both sides. The invocation goes on with the kernel while the sums are in its registers.

#include "algorithms/morphon/gl/kernels.glsl"

const ivec3 kAlong = ivec3(0, 3 - D, D - 2);
const ivec3 kRuns = 1 + (kRun - 1) * kAlong;
const ivec3 kMargin = ivec3(1, 1, D - 2) * kReach;
const ivec3 kTile = ivec3(gl_WorkGroupSize) * kRuns + 2 * kMargin;

shared float tile[kTile.x * kTile.y * kTile.z];

void load_tile(ivec3 corner) {
  const int kInvocations = int(gl_WorkGroupSize.x * gl_WorkGroupSize.y);
  for (int i = int(gl_LocalInvocationIndex); i < tile.length(); i += kInvocations) {
    ivec3 at = corner + ivec3(i % kTile.x, i / kTile.x % kTile.y, i / kTile.x / kTile.y);
    tile[i] = source[shape.source_offset + clamped_index(grid, at)];
  }
  barrier();
}

void main() {
  ivec3 first = ivec3(gl_GlobalInvocationID) * kRuns;
  ivec3 in_tile = ivec3(gl_LocalInvocationID) * kRuns + kMargin;
  load_tile(first - in_tile);
  if (!in_grid(first)) return;

  Values sums[kRun];
  for (int i = 0; i < kRun; ++i) sums[i] = zeros();
  for (int tap = 0; tap <= kTapRows * kWidth / 2; ++tap) {
    int offset = index_in(kTile, offset_of_row(tap / kWidth)) + tap % kWidth;
    for (int i = 0; i < kRun; ++i) {
      int middle = index_in(kTile, in_tile + i * kAlong);
      float behind = tile[middle - offset];
      float ahead = tile[middle + offset];
      for (int k = 0; k < kFilters; ++k) {
        sums[i][2 * k] += tables[2 * (kFilters * tap + k)] * (behind + ahead);
        sums[i][2 * k + 1] += tables[2 * (kFilters * tap + k) + 1] * (behind - ahead);
      }
    }
  }
  for (int i = 0; i < kRun; ++i) {
    if (in_grid(first + i * kAlong)) KERNEL(first + i * kAlong, sums[i]);
  }
}
