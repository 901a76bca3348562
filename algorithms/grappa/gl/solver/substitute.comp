// Finds the weights of the pivot tile's sources, and takes their terms out of the rows above. Each
// work group has a tile of targets and a tile of rows, and repeats the small solve.

#include "algorithms/grappa/gl/solver/equations.glsl"

layout(std430, binding = 3) writeonly buffer Weights { vec2 weights[]; };

shared dvec2 diagonal[kSide][kSide];
shared dvec2 above[kSide][kSide];
shared dvec2 solved[kSide][kSide];

void solve_tile(int depth, dvec2 rest) {
  for (int k = depth - 1; k >= 0; --k) {
    if (own.y == k) solved[k][own.x] = 1 / diagonal[k][k].x * rest;
    barrier();
    rest = add_product(rest, -diagonal[own.y][k], solved[k][own.x]);
  }
}

void main() {
  int depth = min(kSide, sources() - pivot);
  ivec2 last = pivot + min(own, depth - 1);
  int target = int(gl_GlobalInvocationID.x);
  int column = sources() + min(target, targets() - 1);
  int row = int(gl_GlobalInvocationID.y);
  diagonal[own.y][own.x] = eliminated[entry_at(last.y, last.x)];
  above[own.y][own.x] = eliminated[entry_at(min(row, sources() - 1), last.x)];
  barrier();
  solve_tile(depth, eliminated[entry_at(last.y, column)]);

  if (target >= targets() || row >= sources()) return;
  if (row >= pivot) {
    weights[target * sources() + row] = vec2(solved[own.y][own.x]);
    return;
  }
  dvec2 rest = eliminated[entry_at(row, column)];
  for (int k = 0; k < depth; ++k) rest = add_product(rest, -above[own.y][k], solved[k][own.x]);
  eliminated[entry_at(row, column)] = rest;
}
