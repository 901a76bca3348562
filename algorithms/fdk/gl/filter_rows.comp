// The three steps around the FFTs, of which STEP names one. cuda/row_filter.cuh explains the pairs
// of rows. An invocation has one point of one pair.

layout(std430, binding = 0) buffer Points {
  vec2 points[];
};
layout(std430, binding = 3) readonly buffer Pixels {
  float pixels[];
};
layout(std430, binding = 4) readonly buffer Weights {
  float weights[];
};
layout(std430, binding = 5) readonly buffer Cosines {
  float cosines[];
};
layout(std430, binding = 6) readonly buffer Response {
  float response[];
};
layout(binding = 0) uniform writeonly image2DArray images;

uniform int first_pair;
uniform int views;

int column = int(gl_GlobalInvocationID.x);
int pair = int(gl_GlobalInvocationID.y);
int point = pair * LENGTH + column;
int view = (first_pair + pair) / ((ROWS + 1) / 2);
int row = (first_pair + pair) % ((ROWS + 1) / 2);
int opposite_row = ROWS - 1 - row;

bool has_pixel() {
  return column < COLUMNS && view < views;
}

float weighted_pixel(int in_row) {
  int pixel = in_row * COLUMNS + column;
  return weights[view * COLUMNS + column] * cosines[pixel] * pixels[view * ROWS * COLUMNS + pixel];
}

void pack_rows() {
  points[point] = has_pixel() ? vec2(weighted_pixel(row), weighted_pixel(opposite_row)) : vec2(0);
}

void apply_response() {
  points[point] *= response[column];
}

// Images of one channel drop the second value, and mirrored ones the rows that they lack.
void unpack_rows() {
  if (!has_pixel()) return;
  imageStore(images, ivec3(column, opposite_row, view), vec4(points[point].yx, 0, 0));
  imageStore(images, ivec3(column, row, view), vec4(points[point], 0, 0));
}

void main() {
  if (column < LENGTH && pair < PAIRS) STEP();
}
