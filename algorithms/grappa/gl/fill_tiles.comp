// The missing samples of a gap as a matrix product: targets by points, summed over the sources.

#include "algorithms/grappa/gl/gaps.glsl"
#include "backends/gl/tile_product.glsl"

ivec3 own_place(int k) {
  return place_at(int(gl_WorkGroupID.z), column_of(k));
}

int own_target(int k) {
  return int(gl_GlobalInvocationID.y) * kPatch + k;
}

vec2 column_factor(int source, int k) {
  ivec3 at = own_place(k) + source_tap(source);
  return in_slice(at) ? samples[index_in(slice, at)] : vec2(0);
}

vec2 row_factor(int source, int k) {
  return weights[min(own_target(k), targets() - 1) * sources() + source];
}

void main() {
  multiply(0, sources());
  for (int y = 0; y < kPatch; ++y) {
    for (int x = 0; x < kPatch; ++x) {
      if (is_missing(own_place(x), own_target(y)))
        samples[index_in(slice, own_place(x) + target_tap(own_target(y)))] = sum_at(y, x);
    }
  }
}
