// Subtracts the pivot tile's rows from all the rows below them.

#include "algorithms/grappa/gl/solver/equations.glsl"

shared dvec2 factors[kSide][kSide];
shared dvec2 pivot_rows[kSide][kSide];

void main() {
  ivec2 corner = pivot + kSide * (1 + ivec2(gl_WorkGroupID.xy));
  if (corner.x < corner.y) return;
  int from = pivot + own.y;
  ivec2 wanted = min(corner + own.x, columns() - 1);
  double scale = -1 / eliminated[entry_at(from, from)].x;
  factors[own.y][own.x] = scale * conjugate(eliminated[entry_at(from, wanted.y)]);
  pivot_rows[own.y][own.x] = eliminated[entry_at(from, wanted.x)];
  barrier();

  ivec2 at = corner + own;
  if (!has_entry(at.y, at.x)) return;
  dvec2 entry = equations[entry_at(at.y, at.x)];
  for (int k = 0; k < kSide; ++k) {
    entry = add_product(entry, factors[k][own.y], pivot_rows[k][own.x]);
  }
  equations[entry_at(at.y, at.x)] = entry;
}
