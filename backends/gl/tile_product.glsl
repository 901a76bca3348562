// A work group's tile of a product of complex matrices. Each invocation keeps a patch of four rows
// by four columns in registers. The factors are made once for the whole group, and pass through
// shared memory, DEPTH terms at a time. DEPTH is at most the group's shorter side.

// Without this, NVIDIA's compiler keeps the sums in memory.
#pragma optionNV(unroll all)

const int kPatch = 4;
const ivec2 kLanes = ivec2(gl_WorkGroupSize.xy);

ivec2 lane = ivec2(gl_LocalInvocationID.xy);

// The including shader defines these, for the k-th column or row of the caller's patch.
vec2 column_factor(int term, int k);
vec2 row_factor(int term, int k);

struct Quad {
  vec4 re;
  vec4 im;
};

shared vec4 columns_re[DEPTH * kLanes.x];
shared vec4 columns_im[DEPTH * kLanes.x];
shared vec4 rows_re[DEPTH * kLanes.y];
shared vec4 rows_im[DEPTH * kLanes.y];

Quad sums[kPatch];  // by row

// Neighbouring invocations take neighbouring columns.
int column_of(int k) {
  return (int(gl_WorkGroupID.x) * kPatch + k) * kLanes.x + lane.x;
}

vec2 sum_at(int row, int column) {
  return vec2(sums[row].re[column], sums[row].im[column]);
}

// Makes the column factors of term first + lane.y, and the row factors of term first + lane.x.
// Beyond the end, a term counts as 0.
void make_factors(int first, int end, out Quad columns, out Quad rows) {
  float share = first + lane.x < end ? 1 : 0;
  for (int k = 0; k < kPatch; ++k) {
    vec2 column = column_factor(min(first + lane.y, end - 1), k);
    vec2 row = share * row_factor(min(first + lane.x, end - 1), k);
    columns.re[k] = column.x;
    columns.im[k] = column.y;
    rows.re[k] = row.x;
    rows.im[k] = row.y;
  }
}

void share_factors(Quad columns, Quad rows) {
  barrier();
  if (lane.y < DEPTH) {
    columns_re[lane.y * kLanes.x + lane.x] = columns.re;
    columns_im[lane.y * kLanes.x + lane.x] = columns.im;
  }
  if (lane.x < DEPTH) {
    rows_re[lane.x * kLanes.y + lane.y] = rows.re;
    rows_im[lane.x * kLanes.y + lane.y] = rows.im;
  }
  barrier();
}

void add_term(int depth) {
  ivec2 at = depth * kLanes + lane;
  Quad columns = Quad(columns_re[at.x], columns_im[at.x]);
  Quad rows = Quad(rows_re[at.y], rows_im[at.y]);
  for (int k = 0; k < kPatch; ++k) {
    vec4 re = vec4(rows.re[k]);
    vec4 im = vec4(rows.im[k]);
    sums[k].re = fma(-im, columns.im, fma(re, columns.re, sums[k].re));
    sums[k].im = fma(im, columns.re, fma(re, columns.im, sums[k].im));
  }
}

// The whole group must call it. The next factors are made while the present ones are multiplied.
void multiply(int first, int end) {
  for (int k = 0; k < kPatch; ++k) sums[k] = Quad(vec4(0), vec4(0));
  Quad columns;
  Quad rows;
  make_factors(first, end, columns, rows);
  for (int term = first; term < end; term += DEPTH) {
    share_factors(columns, rows);
    make_factors(term + DEPTH, end, columns, rows);
    for (int depth = 0; depth < DEPTH; ++depth) add_term(depth);
  }
}
