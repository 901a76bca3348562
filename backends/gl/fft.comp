// One pass of Stockham's FFT over rows of LENGTH points, which are so far transforms of DONE points
// each. A work group merges POINTS of those into one. It does so in shared memory, by the same
// method in small: one stage for each of RADICES.

layout(std430, binding = 0) buffer Source {
  vec2 source[];
};
layout(std430, binding = 1) buffer Target {
  vec2 target[];
};
layout(std430, binding = 2) readonly buffer Roots {
  vec2 roots[];
};

uniform int first_row;
uniform float imaginary_sign;  // −1 conjugates what comes and goes, which inverts the transform.

const uint kRadices[] = {RADICES};

shared vec2 points[2][POINTS];  // Each stage reads one side and writes the other.

// value · exp(−2πi · step / steps)
vec2 turn(vec2 value, uint step, uint steps) {
  vec2 root = roots[step * (LENGTH / steps)];
  return vec2(value.x * root.x - value.y * root.y, value.x * root.y + value.y * root.x);
}

void merge_fours(uint side, uint done) {
  const uint quarter = POINTS / 4;
  for (uint j = gl_LocalInvocationIndex; j < quarter; j += gl_WorkGroupSize.x) {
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
  for (uint point = gl_LocalInvocationIndex; point < POINTS; point += gl_WorkGroupSize.x) {
    uint first = point / merged * done + point % done;
    vec2 sum = points[side][first];
    for (uint term = 1; term < radix; ++term) {
      sum += turn(points[side][first + term * (POINTS / radix)], term * point % merged, merged);
    }
    points[1 - side][point] = sum;
  }
}

void main() {
  uint row = (first_row + gl_WorkGroupID.y) * LENGTH;
  uint j = gl_WorkGroupID.x;
  uint k = j % DONE;
  vec2 conjugation = vec2(1, imaginary_sign);

  for (uint point = gl_LocalInvocationIndex; point < POINTS; point += gl_WorkGroupSize.x) {
    vec2 value = conjugation * source[row + j + point * (LENGTH / POINTS)];
    points[0][point] = DONE == 1 ? value : turn(value, k * point, DONE * POINTS);
  }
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

  for (uint point = gl_LocalInvocationIndex; point < POINTS; point += gl_WorkGroupSize.x) {
    vec2 value = points[kRadices.length() % 2][point];
    target[row + (j - k) * POINTS + k + point * DONE] = conjugation * value;
  }
}
