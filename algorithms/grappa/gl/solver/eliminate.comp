// Eliminates within the pivot tile's rows. Each work group takes one tile of those rows, and
// repeats the work on the pivot tile, which spares a dispatch.

#include "algorithms/grappa/gl/solver/equations.glsl"

layout(std430, binding = 6) writeonly buffer Outcome { int is_indefinite; };

shared dvec2 diagonal[kSide][kSide];
shared dvec2 tile[kSide][kSide];

dvec2 equation_at(int row, int column) {
  return has_entry(row, column) ? equations[entry_at(row, column)] : dvec2(0);
}

void subtract_row(int k) {
  dvec2 factor = -1 / diagonal[k][k].x * conjugate(diagonal[k][own.y]);
  diagonal[own.y][own.x] = add_product(diagonal[own.y][own.x], factor, diagonal[k][own.x]);
  tile[own.y][own.x] = add_product(tile[own.y][own.x], factor, tile[k][own.x]);
}

void main() {
  int row = pivot + own.y;
  int column = pivot + int(gl_GlobalInvocationID.x);
  diagonal[own.y][own.x] = equation_at(row, pivot + own.x);
  tile[own.y][own.x] = equation_at(row, column);

  for (int k = 0; k < min(kSide, sources() - pivot); ++k) {
    barrier();
    if (!(diagonal[k][k].x > 0)) is_indefinite = 1;
    if (own.y > k) subtract_row(k);
  }
  if (has_entry(row, column)) eliminated[entry_at(row, column)] = tile[own.y][own.x];
}
