// The factor of each fit, by points and lines, as `balance_fit` in ../kernels.hpp has it.

#include "algorithms/grappa/gl/plan.glsl"

layout(std430, binding = 3) writeonly buffer FitFactors { double fit_factors[]; };

uniform int fit_lines;

void main() {
  int point = int(gl_GlobalInvocationID.x);
  int line = int(gl_GlobalInvocationID.y);
  if (point >= fit_points() || line >= fit_lines) return;

  ivec3 fit = ivec3(0, line - spanned_lines.first, point - source_points.first);
  double power = 0;
  for (int column = 0; column < sources() + targets(); ++column) {
    dvec2 value = samples[index_in(block, fit + column_tap(column))];
    power += dot(value, value);
  }
  if (power == 0) power = 1;
  fit_factors[line * fit_points() + point] = 1 / (balance == kPowerBalance ? power : sqrt(power));
}
