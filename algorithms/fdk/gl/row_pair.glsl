// A row and its mirror image, as the real and imaginary parts of one: see cuda/row_filter.cuh.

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

float weighted_pixel(int column, int row, int view) {
  int pixel = row * COLUMNS + column;
  return weights[view * COLUMNS + column] * cosines[pixel] * pixels[view * ROWS * COLUMNS + pixel];
}

vec2 weighted_pair(int column, int row, int view) {
  return vec2(weighted_pixel(column, row, view), weighted_pixel(column, ROWS - 1 - row, view));
}

// Images of one channel drop the second value, and mirrored ones the rows that they lack.
void store_pair(int column, int row, int view, vec2 pair) {
  imageStore(images, ivec3(column, ROWS - 1 - row, view), vec4(pair.yx, 0, 0));
  imageStore(images, ivec3(column, row, view), vec4(pair, 0, 0));
}
