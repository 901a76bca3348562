// The normal equations as [source][column], of which the entries from the diagonal on count. They
// are solved by elimination in tiles, which for a Hermitian matrix is Cholesky's method without its
// square roots. A work group has an invocation for each entry of a tile.

#include "algorithms/grappa/gl/plan.glsl"

layout(std430, binding = 2) buffer Equations { dvec2 equations[]; };
// The rows of each pivot tile, once they are eliminated.
layout(std430, binding = 4) buffer Eliminated { dvec2 eliminated[]; };

uniform int pivot;  // the first row of the tile that this step is at

const int kSide = int(gl_WorkGroupSize.x);
ivec2 own = ivec2(gl_LocalInvocationID.xy);

int columns() {
  return sources() + targets();
}

bool has_entry(int row, int column) {
  return row < sources() && column < columns();
}

int entry_at(int row, int column) {
  return row * columns() + column;
}

dvec2 conjugate(dvec2 a) {
  return dvec2(a.x, -a.y);
}

dvec2 add_product(dvec2 sum, dvec2 a, dvec2 b) {
  return fma(dvec2(-a.y, a.y), b.yx, fma(a.xx, b, sum));
}
