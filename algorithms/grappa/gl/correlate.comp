// Adds one line of fits to an entry of the equations. A line at a time keeps each dispatch short.

#include "algorithms/grappa/gl/plan.glsl"

layout(std430, binding = 2) buffer System { dvec2 system[]; };
layout(std430, binding = 3) readonly buffer FitFactors { double fit_factors[]; };

uniform int fit_line;

void main() {
  int source = int(gl_GlobalInvocationID.x);
  int column = int(gl_GlobalInvocationID.y);
  if (source >= sources() || column >= sources() + targets()) return;
  if (source < column && column < sources()) return;

  ivec3 first_fit = ivec3(0, fit_line - spanned_lines.first, -source_points.first);
  int left = index_in(block, first_fit + source_tap(source));
  int right = index_in(block, first_fit + column_tap(column));
  dvec2 sum = dvec2(0);
  for (int point = 0; point < fit_points(); ++point) {
    dvec2 a = samples[left + point * block.point_stride];
    if (balance != kNoBalance) a *= fit_factors[fit_line * fit_points() + point];
    dvec2 b = samples[right + point * block.point_stride];
    sum += dvec2(a.x * b.x + a.y * b.y, a.x * b.y - a.y * b.x);
  }
  system[column * sources() + source] += sum;
}
