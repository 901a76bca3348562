// Combines one vec2 from each invocation of a work group by COMBINE(a, b), in shared memory.

const int kInvocations = int(gl_WorkGroupSize.x * gl_WorkGroupSize.y);

shared vec2 tree[kInvocations];

// The whole group must call it, and every invocation gets the result.
vec2 reduce_group(vec2 own) {
  int rank = int(gl_LocalInvocationIndex);
  barrier();  // Other invocations may still be reading the last call's result.
  tree[rank] = own;
  for (int left = kInvocations; left > 1; left = (left + 1) / 2) {
    int partner = rank + (left + 1) / 2;
    barrier();
    if (partner < left) tree[rank] = COMBINE(tree[rank], tree[partner]);
  }
  barrier();
  return tree[0];
}
