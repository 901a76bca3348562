// What a kernel works on, as ../frame.hpp describes it.

#include "algorithms/morphon/gl/pixel.glsl"

struct Shape {
  int grid[3];
  int other[3];
  int ratio[3];
  int channels;
  int radius;
  int axis;
  int in_plane;
  int middle_weight;
  float displacement_factor[3];
  float certainty_factor;
  float stiffness[3];
  int source_offset;
  int target_offset;
  int moving_offset;
};

layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) buffer Target { float target[]; };
layout(std430, binding = 2) readonly buffer Moving { float moving[]; };
layout(std430, binding = 3) readonly buffer Responses { float responses[]; };
layout(std430, binding = 4) readonly buffer Tensor { float tensor[]; };
layout(std430, binding = 5) buffer Field { float field[]; };
layout(std430, binding = 6) readonly buffer Tables { float tables[]; };
layout(std430, binding = 7) readonly buffer Shapes { Shape shapes[]; };

uniform int step_index;

const int kReach = REACH;
const int kWidth = 2 * kReach + 1;
const int kTapRows = D == 2 ? kWidth : kWidth * kWidth;
const int kRun = 4;

Shape shape = shapes[step_index];
ivec3 grid = ivec3(shape.grid[0], shape.grid[1], shape.grid[2]);
ivec3 other = ivec3(shape.other[0], shape.other[1], shape.other[2]);
ivec3 ratio = ivec3(shape.ratio[0], shape.ratio[1], shape.ratio[2]);
Vector stiffness = Vector(vec3(shape.stiffness[0], shape.stiffness[1], shape.stiffness[2]));
int first_channel = 0;  // the first of the channels passed to the kernel

int count_of(ivec3 sides) {
  return sides.x * sides.y * sides.z;
}

int index_in(ivec3 sides, ivec3 at) {
  return (at.z * sides.y + at.y) * sides.x + at.x;
}

int clamped_index(ivec3 sides, ivec3 at) {
  return index_in(sides, clamp(at, ivec3(0), sides - 1));
}

bool in_grid(ivec3 at) {
  return all(lessThan(at, grid));
}

ivec3 unit_along(int axis) {
  return ivec3(equal(ivec3(0, 1, 2), ivec3(axis)));
}

ivec3 offset_of_row(int row) {
  return ivec3(0, row % kWidth, D == 3 ? row / kWidth : kReach) - kReach;
}

// A function cannot be handed a buffer.
#define LOADER(name, array)                                                \
  Values name(ivec3 sides, ivec3 at, int channels) {                       \
    Values values = zeros();                                               \
    for (int i = 0; i < channels; ++i) {                                   \
      values[i] = array[i * count_of(sides) + index_in(sides, at)];        \
    }                                                                      \
    return values;                                                         \
  }
LOADER(load_source, source)
LOADER(load_responses, responses)
LOADER(load_tensor, tensor)
LOADER(load_field, field)

void store(Values values, ivec3 at, int channels) {
  int first = shape.target_offset + index_in(grid, at);
  for (int i = 0; i < channels; ++i) target[first + i * count_of(grid)] = values[i];
}

void store(float value, ivec3 at) {
  target[shape.target_offset + index_in(grid, at)] = value;
}
