// The kernels, as ../kernels.hpp describes them.

#include "algorithms/morphon/gl/frame.glsl"
#include "algorithms/pyramid/pyramid.glsl"

// Interpolates from `low` towards the next pixel on each axis, in the moving image or else in the
// source.
float interpolate(bool in_moving, int first, ivec3 sides, ivec3 low, Vector share) {
  float corners[1 << D];
  for (int i = 0; i < corners.length(); ++i) {
    int index = first + clamped_index(sides, low + ivec3(i & 1, i >> 1 & 1, i >> 2));
    corners[i] = in_moving ? moving[index] : source[index];
  }
  for (int axis = 0; axis < D; ++axis) {
    for (int i = 0; i < corners.length() >> (axis + 1); ++i) {
      corners[i] = corners[2 * i] + share[axis] * (corners[2 * i + 1] - corners[2 * i]);
    }
  }
  return corners[0];
}

float warped(ivec3 at, Vector displacement) {
  Vector bounded = clamp(displacement, -1e6, 1e6);
  for (int axis = 0; axis < D; ++axis) at[axis] += int(floor(bounded[axis]));
  return interpolate(true, shape.moving_offset, grid, at, bounded - floor(bounded));
}

void store_tally(ivec3 at, double sum, double squares) {
  target[index_in(grid, at)] = float(sum);
  target[count_of(grid) + index_in(grid, at)] = float(sqrt(squares));
}

void tally(ivec3 at) {
  double sum = 0;
  double squares = 0;
  for (int i = index_in(grid, at); i < count_of(other); i += count_of(grid)) {
    double value = double(source[i]) - double(source[0]);
    sum += value;
    squares += value * value;
  }
  store_tally(at, sum / count_of(other), squares / count_of(other));
}

void merge(ivec3 at) {
  double sum = 0;
  double squares = 0;
  for (int i = index_in(grid, at); i < count_of(other); i += count_of(grid)) {
    double root = source[count_of(other) + i];
    sum += source[i];
    squares += root * root;
  }
  store_tally(at, sum, squares);
}

void standardise(ivec3 at) {
  float mean = field[1] > 0 ? field[0] / field[1] : 0;
  float deviation = field[1] * sqrt(1 - mean * mean);
  precise float value = source[index_in(grid, at)] - source[0] - field[0];
  store(deviation > 0 ? value / deviation : 0, at);
}

// Along an axis that is not halved, all five binomial weights fall on the pixel itself.
void reduce(ivec3 at) {
  float sum = 0;
  for (int i = 0; i < (D == 2 ? 25 : 125); ++i) {
    ivec3 offset = ivec3(i % 5, i / 5 % 5, D == 2 ? 2 : i / 25) - 2;
    ivec3 fine = ratio * at + (ratio - 1) * offset;
    ivec3 inside = ivec3(mirrored(fine.xy, other.xy), mirrored(fine.z, other.z));
    int weight = binomial(offset.xy) * (D == 2 ? 1 : binomial(offset.z));
    sum += weight * source[shape.source_offset + index_in(other, inside)];
  }
  store(shifted_down(sum, 4 * D), at);
}

void clear(ivec3 at) {
  store(zeros(), at, D + 1);
}

void morph(ivec3 at) {
  store(warped(at, vector_in(load_field(grid, at, D), 0)), at);
}

void convolve(ivec3 at) {
  Values sums = zeros();
  for (int tap = 0; tap < kTapRows * kWidth; ++tap) {
    ivec3 offset = offset_of_row(tap / kWidth) + ivec3(tap % kWidth, 0, 0);
    float value = source[shape.source_offset + clamped_index(grid, at - offset)];
    for (int i = 0; i < 2 * kFilters; ++i) sums[i] += tables[2 * kFilters * tap + i] * value;
  }
  store(sums, at, 2 * kFilters);
}

void weigh_tensor(ivec3 at) {
  store(weighted_tensor(load_source(grid, at, 2 * kFilters)), at, kEntries + 1);
}

void normalise_tensor(ivec3 at) {
  store(unit_tensor(load_source(grid, at, kEntries + 1)), at, kEntries);
}

void blur(ivec3 at) {
  int stride = index_in(grid, unit_along(shape.axis));
  int room_behind = at[shape.axis];
  int room_ahead = grid[shape.axis] - 1 - room_behind;
  for (int channel = 0; channel < shape.channels; ++channel) {
    int index = channel * count_of(grid) + index_in(grid, at);
    float sum = tables[shape.middle_weight] * source[index];
    for (int tap = 1; tap <= shape.radius; ++tap) {
      float behind = source[index - min(tap, room_behind) * stride];
      float ahead = source[index + min(tap, room_ahead) * stride];
      sum += tables[shape.middle_weight + tap] * (behind + ahead);
    }
    target[index] = sum;
  }
}

Values phases_at(ivec3 at, Values moving_responses) {
  ivec3 start = ratio * at;
  Vector displacement = vector_in(load_field(other, start, D), 0);
  bool inside = all(greaterThanEqual(displacement, Vector(-start))) &&
                all(lessThanEqual(displacement, Vector(other - 1 - start)));
  return compare(load_responses(grid, at, 2 * kFilters), moving_responses, float(inside));
}

void compare_phases(ivec3 at) {
  store(phases_at(at, load_source(grid, at, 2 * kFilters)), at, 2 * kFilters);
}

void write_equations(ivec3 at, Values phases) {
#if COMPACT
  store(pose_equations(phases), at, kEntries + D);
#else
  store(pose_equations(phases, matrix_in(load_tensor(grid, at, kEntries))), at, kEntries + D);
#endif
}

void pose(ivec3 at) {
  write_equations(at, load_source(grid, at, 2 * kFilters));
}

void apply_masks(ivec3 at) {
  Vector step = clamp(vector_in(load_field(other, ratio * at, D), 0) / Vector(ratio), -1e6, 1e6);
  ivec3 low = at;
  for (int axis = 0; axis < D; ++axis) low[axis] += int(floor(step[axis]));
  float both = source[shape.source_offset + index_in(grid, at)] *
               interpolate(false, shape.source_offset + count_of(grid), grid, low, fract(step));
  for (int i = 0; i < kEntries + D; ++i) {
    target[i * count_of(grid) + index_in(grid, at)] *= (both * both) * (both * both);
  }
}

void solve(ivec3 at) {
  store(increment_of(load_source(grid, at, kEntries + D), stiffness), at, D + 1);
}

void scale(ivec3 at) {
  Values values = load_source(grid, at, D + 1);
  for (int axis = 0; axis < D; ++axis) values[axis] *= shape.displacement_factor[axis];
  values[D] *= shape.certainty_factor;
  store(values, at, D + 1);
}

void upsample(ivec3 at) {
  Vector share = Vector(at % ratio) / Vector(ratio);
  Values values = zeros();
  for (int i = 0; i <= D; ++i) {
    values[i] = interpolate(false, i * count_of(other), other, at / ratio, share);
  }
  store(values, at, D + 1);
}

void write_sum(ivec3 at, Values increment) {
  Values sum = accumulated(load_field(grid, at, D + 1), increment);
  field[D * count_of(grid) + index_in(grid, at)] = sum[D];
  float weight = sum[D] + 1e-6;
  store(estimate(weight * vector_in(sum, 0), weight), at, D + 1);
}

void accumulate(ivec3 at) {
  write_sum(at, load_source(grid, at, D + 1));
}

void write_total(ivec3 at, Values increment) {
  store(estimate(vector_in(load_field(grid, at, D), 0) + vector_in(increment, 0), 0), at, D);
}

void add(ivec3 at) {
  write_total(at, load_source(grid, at, D));
}

Vector write_field(ivec3 at, Vector displacement) {
  for (int axis = 0; axis < D; ++axis) {
    field[axis * count_of(grid) + index_in(grid, at)] = displacement[axis];
  }
  return displacement;
}

void divide(ivec3 at) {
  Values weighted = load_source(grid, at, D + 1);
  write_field(at, vector_in(weighted, 0) / weighted[D]);
}

void interleave(ivec3 at) {
  Values values = load_source(grid, at, D);
  for (int axis = 0; axis < D; ++axis) target[D * index_in(grid, at) + axis] = values[axis];
}

// The tuned variant's kernels, which are handed their source's values.

void store_responses(ivec3 at, Values values) {
  store(values, at, 2 * kFilters);
}

void compare_and_pose(ivec3 at, Values values) {
  write_equations(at, phases_at(at, values));
}

void store_channel(ivec3 at, Values values) {
  target[shape.target_offset + first_channel * count_of(grid) + index_in(grid, at)] = values[0];
}

void update(ivec3 at, Values equations) {
  write_sum(at, scaled(increment_of(equations, stiffness), 1, shape.certainty_factor));
}

void divide_and_morph(ivec3 at, Values weighted) {
  store(warped(at, write_field(at, vector_in(weighted, 0) / weighted[D])), at);
}

void solve_and_add(ivec3 at, Values equations) {
  write_total(at, increment_of(equations, stiffness));
}

void store_and_morph(ivec3 at, Values displacement) {
  store(warped(at, write_field(at, vector_in(displacement, 0))), at);
}
