// Adds some of the fits to the equations. Each invocation keeps 2 × 2 sums in registers.

#include "algorithms/grappa/gl/solver/equations.glsl"

layout(std430, binding = 3) readonly buffer FitFactors { double fit_factors[]; };

uniform int first_fit;
uniform int end_fit;

#pragma optionNV(unroll all)

shared dvec2 lefts[kSide][2 * kSide];
shared dvec2 rights[kSide][2 * kSide];

// A column past the last repeats it.
int offset_of(int column) {
  return index_in(block, column_tap(min(column, columns() - 1))) - block.start;
}

void share_fit(int fit, ivec2 left_offsets, ivec2 right_offsets) {
  int last = min(fit, end_fit - 1);
  int place = index_in(block, ivec3(0, last / fit_points() - spanned_lines.first,
                                    last % fit_points() - source_points.first));
  double factor = fit >= end_fit ? 0 : balance == kNoBalance ? 1 : fit_factors[fit];
  for (int i = 0; i < 2; ++i) {
    lefts[own.y][i * kSide + own.x] = factor * conjugate(samples[place + left_offsets[i]]);
    rights[own.y][i * kSide + own.x] = samples[place + right_offsets[i]];
  }
}

void main() {
  ivec2 corner = 2 * kSide * ivec2(gl_WorkGroupID.xy);
  if (corner.x < corner.y) return;
  ivec2 left_offsets = ivec2(offset_of(corner.y + own.x), offset_of(corner.y + kSide + own.x));
  ivec2 right_offsets = ivec2(offset_of(corner.x + own.x), offset_of(corner.x + kSide + own.x));

  dvec2 sums[4] = dvec2[](dvec2(0), dvec2(0), dvec2(0), dvec2(0));
  for (int first = first_fit; first < end_fit; first += kSide) {
    share_fit(first + own.y, left_offsets, right_offsets);
    barrier();
    for (int k = 0; k < kSide; ++k) {
      for (int i = 0; i < 4; ++i) {
        sums[i] = add_product(sums[i], lefts[k][i / 2 * kSide + own.y],
                              rights[k][i % 2 * kSide + own.x]);
      }
    }
    barrier();
  }

  for (int i = 0; i < 4; ++i) {
    ivec2 at = corner + kSide * ivec2(i % 2, i / 2) + own;
    if (has_entry(at.y, at.x)) equations[entry_at(at.y, at.x)] += sums[i];
  }
}
