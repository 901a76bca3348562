// Adds a share of the diagonal's mean to the diagonal, in one work group.

#include "algorithms/grappa/gl/solver/equations.glsl"

layout(std430, binding = 5) readonly buffer Regularization { double regularization; };

const int kInvocations = kSide * kSide;
shared double shares[kInvocations];

void main() {
  int rank = int(gl_LocalInvocationIndex);
  shares[rank] = 0;
  for (int i = rank; i < sources(); i += kInvocations) shares[rank] += equations[entry_at(i, i)].x;
  barrier();

  double trace = 0;
  for (int i = 0; i < kInvocations; ++i) trace += shares[i];
  for (int i = rank; i < sources(); i += kInvocations) {
    double raised = equations[entry_at(i, i)].x + regularization * trace / sources();
    equations[entry_at(i, i)] = dvec2(raised, 0);
  }
}
