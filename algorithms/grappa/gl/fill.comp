// An invocation for each missing sample: points by targets by gaps.

#include "algorithms/grappa/gl/gaps.glsl"

vec2 row_sum(ivec3 first, int first_weight) {
  vec2 sum = vec2(0);
  for (int point = 0; point < kernel_points(); ++point) {
    ivec3 at = first + ivec3(0, 0, point);
    if (!in_slice(at)) continue;
    vec2 a = weights[first_weight + point];
    vec2 b = samples[index_in(slice, at)];
    sum += vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
  }
  return sum;
}

void main() {
  ivec3 id = ivec3(gl_GlobalInvocationID);
  ivec3 place = place_at(id.z, id.x);
  if (!is_missing(place, id.y)) return;

  vec2 sum = vec2(0);
  for (int source = 0; source < sources(); source += kernel_points()) {
    sum += row_sum(place + source_tap(source), id.y * sources() + source);
  }
  samples[index_in(slice, place + target_tap(id.y))] = sum;
}
