// From a voxel to its sample of a detector image: lookup.hpp, which explains it, in GLSL.

layout(binding = 0) uniform sampler2DArray images;

uniform vec3 matrices[4 * VIEWS_PER_PASS];  // each view's origin, per_x, per_y and per_z
uniform int view_count;
uniform int first_image;
uniform float columns;
uniform float rows;
uniform float overhang;

struct Column {
  vec2 first;
  float weight;
  float v_per_z;
};

vec3 per_z(int view) {
  return matrices[4 * view + 3];
}

vec3 project(int view, ivec3 voxel) {
  return matrices[4 * view] + voxel.x * matrices[4 * view + 1] + voxel.y * matrices[4 * view + 2] +
         voxel.z * per_z(view);
}

Column column_of(vec3 first, vec3 rise) {
  float zoom = 1 / first.z;
  float u = first.x * zoom;
  if (first.z <= 0 || u < 0 || u > columns) return Column(vec2(0), 0, 0);
  return Column(first.xy * zoom, BY_DISTANCE ? zoom * zoom : 1, rise.y * zoom);
}

bool reaches(Column column, int count) {
  vec2 ends = column.first.y + vec2(0, count - 1) * column.v_per_z;
  return column.weight != 0 && max(ends.x, ends.y) >= -overhang &&
         min(ends.x, ends.y) <= rows + overhang;
}

// In images of two channels, the second value is that of the mirrored row or the opposite view.
vec2 weighted_samples(int view, Column column, float z) {
  vec2 spot = vec2(column.first.x, column.first.y + z * column.v_per_z);
  float weight = spot.y >= -overhang && spot.y <= rows + overhang ? column.weight : 0;
  if (NEAREST) spot = floor(spot) + 0.5;
  return weight * textureLod(images, vec3(spot / vec2(IMAGE_SIZE), first_image + view), 0).rg;
}

float weighted_sample(int view, vec3 projected) {
  return weighted_samples(view, column_of(projected, vec3(0)), 0).x;
}
