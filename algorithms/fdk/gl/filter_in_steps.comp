// The three steps around the FFTs of long rows, of which STEP names one. An invocation has one
// point of one pair of rows.

#include "algorithms/fdk/gl/row_pair.glsl"

layout(std430, binding = 0) buffer Points {
  vec2 points[];
};

uniform int first_pair;
uniform int views;

int column = int(gl_GlobalInvocationID.x);
int pair = int(gl_GlobalInvocationID.y);
int point = pair * LENGTH + column;
int view = (first_pair + pair) / ((ROWS + 1) / 2);
int row = (first_pair + pair) % ((ROWS + 1) / 2);

bool has_pixel() {
  return column < COLUMNS && view < views;
}

void pack_rows() {
  points[point] = has_pixel() ? weighted_pair(column, row, view) : vec2(0);
}

void apply_response() {
  points[point] *= response[column];
}

void unpack_rows() {
  if (has_pixel()) store_pair(column, row, view, points[point]);
}

void main() {
  if (column < LENGTH && pair < PAIRS) STEP();
}
