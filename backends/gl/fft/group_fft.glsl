// Stockham's FFT of POINTS points in a work group's shared memory, with one stage for each of
// RADICES. The roots of unity are those of LENGTH, which is a multiple of POINTS.

layout(std430, binding = 2) readonly buffer Roots {
  vec2 roots[];
};

const uint kInvocations = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
const uint kRadices[] = {RADICES};
const uint kLastSide = kRadices.length() % 2;

shared vec2 points[2][POINTS];  // Each stage reads one side and writes the other.

// value · exp(−2πi · step / steps)
vec2 turn(vec2 value, uint step, uint steps) {
  vec2 root = roots[step * (LENGTH / steps)];
  return vec2(value.x * root.x - value.y * root.y, value.x * root.y + value.y * root.x);
}

void merge_fours(uint side, uint done) {
  const uint quarter = POINTS / 4;
  for (uint j = gl_LocalInvocationIndex; j < quarter; j += kInvocations) {
    uint k = j % done;
    vec2 a = points[side][j];
    vec2 b = turn(points[side][j + quarter], k, 4 * done);
    vec2 c = turn(points[side][j + 2 * quarter], 2 * k, 4 * done);
    vec2 d = turn(points[side][j + 3 * quarter], 3 * k, 4 * done);
    vec2 across = vec2(b.y - d.y, d.x - b.x);  // −i · (b − d)

    uint first = 4 * (j - k) + k;
    points[1 - side][first] = (a + c) + (b + d);
    points[1 - side][first + done] = (a - c) + across;
    points[1 - side][first + 2 * done] = (a + c) - (b + d);
    points[1 - side][first + 3 * done] = (a - c) - across;
  }
}

// Any other radix, as a plain sum for each point.
void merge(uint side, uint done, uint radix) {
  uint merged = done * radix;
  for (uint point = gl_LocalInvocationIndex; point < POINTS; point += kInvocations) {
    uint first = point / merged * done + point % done;
    vec2 sum = points[side][first];
    for (uint term = 1; term < radix; ++term) {
      sum += turn(points[side][first + term * (POINTS / radix)], term * point % merged, merged);
    }
    points[1 - side][point] = sum;
  }
}

// From points[0] to points[kLastSide]. The whole group must call it.
void transform_points() {
  barrier();
  uint done = 1;
  for (uint stage = 0; stage < kRadices.length(); ++stage) {
    if (kRadices[stage] == 4) {
      merge_fours(stage % 2, done);
    } else {
      merge(stage % 2, done, kRadices[stage]);
    }
    done *= kRadices[stage];
    barrier();
  }
}
