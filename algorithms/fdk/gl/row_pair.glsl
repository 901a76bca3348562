// A row and its mirror image, as the real and imaginary parts of one: see cuda/row_filter.cuh.

layout(std430, binding = 3) readonly buffer Pixels {
  float pixels[];
};
layout(std430, binding = 4) readonly buffer Weights {
  float weights[];
};
layout(std430, binding = 5) readonly buffer PixelWeights {
  float pixel_weights[];
};
layout(std430, binding = 6) readonly buffer Response {
  float response[];
};
layout(std430, binding = 7) readonly buffer Falloff {
  float falloff[];
};
layout(binding = 0) uniform writeonly image2DArray images;

// ct/padding.hpp explains how a row is continued.
float padded_pixel(int column, int row, int view) {
  int first = (view * ROWS + row) * MEASURED_COLUMNS;
  if (MEASURED_COLUMNS == COLUMNS) return pixels[first + column];
  int nearest = clamp(column - PADDING_BEFORE, 0, MEASURED_COLUMNS - 1);
  float value = pixels[first + nearest];
  if (nearest == column - PADDING_BEFORE) return value;
  float edge = max(value, 0);
  return sqrt(max(edge * edge - falloff[column], 0));
}

float weighted_pixel(int column, int row, int view) {
  float weight = weights[view * COLUMNS + column] * pixel_weights[row * COLUMNS + column];
  return weight * padded_pixel(column, row, view);
}

vec2 weighted_pair(int column, int row, int view) {
  return vec2(weighted_pixel(column, row, view), weighted_pixel(column, ROWS - 1 - row, view));
}

// One-channel images drop the second value. Mirrored images drop stores beyond their rows.
void store_pair(int column, int row, int view, vec2 pair) {
  imageStore(images, ivec3(column, ROWS - 1 - row, view), vec4(pair.yx, 0, 0));
  imageStore(images, ivec3(column, row, view), vec4(pair, 0, 0));
}

// `far` is the pair of the opposite view.
void store_opposed_pairs(int column, int row, int layer, vec2 near, vec2 far) {
  imageStore(images, ivec3(column, ROWS - 1 - row, layer), vec4(near.y, far.y, 0, 0));
  imageStore(images, ivec3(column, row, layer), vec4(near.x, far.x, 0, 0));
}
