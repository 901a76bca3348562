// What all the shaders work on. This is light.hpp in GLSL; see its comments. A phasor is a vec2.

struct Wave {
  float per_column;
  float per_row;
  float lens;
  float amplitude;
};

layout(std430, binding = 0) readonly buffer Waves {
  Wave waves[];
};
layout(std430, binding = 1) buffer Drives {
  vec2 drives[];
};
layout(std430, binding = 2) readonly buffer Beam {
  float beam[];
};
layout(std430, binding = 3) readonly buffer Correction {
  float correction[];
};

uniform int count;
uniform bool is_last;  // whether this is the last pass

const float kTurn = 6.28318531;

vec2 times(vec2 a, vec2 b) {
  return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

vec2 add_product(vec2 sum, vec2 a, vec2 b) {
  return sum + a.x * b + a.y * vec2(-b.y, b.x);
}

vec2 direction(vec2 a) {
  return dot(a, a) == 0 ? vec2(1, 0) : normalize(a);
}

vec2 phasor_of(float turns) {
  float radians = kTurn * (turns - roundEven(turns));
  return vec2(cos(radians), sin(radians));
}

float across(Wave wave, int column) {
  float u = 0.5 * (2 * column + 1 - COLUMNS);
  return u * (wave.per_column + wave.lens * u);
}

float down(Wave wave, int row) {
  float v = 0.5 * (2 * row + 1 - ROWS);
  return v * (wave.per_row + wave.lens * v);
}

vec2 add_wave(vec2 sum, Wave wave, vec2 drive, ivec2 pixel) {
  return add_product(sum, drive, phasor_of(across(wave, pixel.x) + down(wave, pixel.y)));
}

int index_of(ivec2 pixel) {
  return pixel.y * COLUMNS + pixel.x;
}

float beam_at(ivec2 pixel) {
  return HAS_BEAM ? beam[index_of(pixel)] : 1;
}

float phase_of(vec2 sum, ivec2 pixel) {
  vec2 unit = direction(sum);
  float added = HAS_CORRECTION && is_last ? correction[index_of(pixel)] : 0;
  return min(kTurn * fract((atan(unit.y, unit.x) + added) / kTurn), 6.283185);
}
