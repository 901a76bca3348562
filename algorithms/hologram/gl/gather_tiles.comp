// What a tile of columns, in a band of BAND rows, sends to a few traps. The sum over rows is a
// matrix product, of traps by columns. The shares are left as [trap][band][tile of columns].

#include "algorithms/hologram/gl/kernel_args.glsl"
#include "backends/gl/tile_product.glsl"

layout(std430, binding = 5) writeonly buffer Shares {
  vec2 shares[];
};
layout(std430, binding = 6) readonly buffer Wavefront {
  vec2 wavefront[];
};

uniform int first_trap;  // of this dispatch

shared vec2 patch_shares[kLanes.x][kLanes.y * kPatch];

// The trap at `place` in this work group, clamped to the last trap.
int trap_at(int place) {
  return min(first_trap + int(gl_WorkGroupID.y) * kLanes.y * kPatch + place, count - 1);
}

Wave own_waves[kPatch];

vec2 column_factor(int row, int k) {
  return wavefront[index_of(ivec2(min(column_of(k), COLUMNS - 1), row))];
}

vec2 row_factor(int row, int k) {
  return phasor_of(-down(own_waves[k], row));
}

vec2 add_own_columns(int k) {
  vec2 share = vec2(0);
  for (int x = 0; x < kPatch; ++x) {
    vec2 sum = column_of(x) < COLUMNS ? sum_at(k, x) : vec2(0);
    share = add_product(share, sum, phasor_of(-across(own_waves[k], column_of(x))));
  }
  return share;
}

void store_share(int place) {
  vec2 share = vec2(0);
  for (int x = 0; x < kLanes.x; ++x) share += patch_shares[x][place];
  uint band = trap_at(place) * gl_NumWorkGroups.z + gl_WorkGroupID.z;
  shares[band * gl_NumWorkGroups.x + gl_WorkGroupID.x] = share;
}

void main() {
  for (int k = 0; k < kPatch; ++k) own_waves[k] = waves[trap_at(lane.y * kPatch + k)];
  int top = int(gl_WorkGroupID.z) * BAND;
  multiply(top, min(top + BAND, ROWS));

  for (int k = 0; k < kPatch; ++k) patch_shares[lane.x][lane.y * kPatch + k] = add_own_columns(k);
  barrier();
  for (int k = lane.x; k < kPatch; k += kLanes.x) store_share(lane.y * kPatch + k);
}
