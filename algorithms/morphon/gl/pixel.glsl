// The arithmetic at one pixel, as ../pixel.hpp describes it.

#if DIMENSIONS == 2
#define Vector vec2
#define Matrix mat2
const float kRoot = 0.707106781;
const vec2 kDirections[] = {vec2(1, 0), vec2(kRoot, kRoot), vec2(0, 1), vec2(-kRoot, kRoot)};
const float kAlpha = 1;
#else
#define Vector vec3
#define Matrix mat3
const float kLong = 0.850650808;
const float kShort = 0.525731112;
const vec3 kDirections[] = {vec3(kLong, kShort, 0),  vec3(kLong, -kShort, 0),
                            vec3(0, kLong, kShort),  vec3(0, kLong, -kShort),
                            vec3(kShort, 0, kLong),  vec3(-kShort, 0, kLong)};
const float kAlpha = 1.25;
#endif

const int D = DIMENSIONS;
const int kFilters = kDirections.length();
const int kEntries = (D + 1) * D / 2;
const float kPi = 3.14159265;

// A pixel's channels, of whatever kind. The compiler drops those that are not used.
#define Values float[2 * kFilters]

Values zeros() {
  Values values;
  for (int i = 0; i < values.length(); ++i) values[i] = 0;
  return values;
}

int entry(int row, int column) {
  int low = min(row, column);
  return low * D - low * (low + 1) / 2 + max(row, column);
}

Matrix matrix_in(Values values) {
  Matrix matrix;
  for (int i = 0; i < D * D; ++i) matrix[i / D][i % D] = values[entry(i / D, i % D)];
  return matrix;
}

Vector vector_in(Values values, int first) {
  Vector vector;
  for (int axis = 0; axis < D; ++axis) vector[axis] = values[first + axis];
  return vector;
}

// A symmetric matrix, and then a vector.
Values pack(Matrix matrix, Vector vector) {
  Values values = zeros();
  for (int i = 0; i < D * D; ++i) values[entry(i / D, i % D)] = matrix[i / D][i % D];
  for (int axis = 0; axis < D; ++axis) values[kEntries + axis] = vector[axis];
  return values;
}

// A displacement, and then its certainty.
Values estimate(Vector displacement, float certainty) {
  Values values = zeros();
  for (int axis = 0; axis < D; ++axis) values[axis] = displacement[axis];
  values[D] = certainty;
  return values;
}

float norm_of(Matrix matrix) {
  float squares = 0;
  for (int row = 0; row < D; ++row) squares += dot(matrix[row], matrix[row]);
  return sqrt(squares);
}

Values weighted_tensor(Values responses) {
  Matrix tensor = Matrix(0);
  for (int k = 0; k < kFilters; ++k) {
    float strength = length(vec2(responses[2 * k], responses[2 * k + 1]));
    tensor += strength * (kAlpha * outerProduct(kDirections[k], kDirections[k]) - Matrix(0.25));
  }
  return pack(norm_of(tensor) * tensor, Vector(norm_of(tensor)));
}

Values unit_tensor(Values weighted) {
  Matrix tensor = matrix_in(weighted) / (weighted[kEntries] + 1e-12);
  return pack(tensor / (norm_of(tensor) + 1e-12), Vector(0));
}

Values compare(Values fixed_responses, Values moving_responses, float trust) {
  Values phases;
  for (int k = 0; k < kFilters; ++k) {
    vec2 a = vec2(fixed_responses[2 * k], fixed_responses[2 * k + 1]);
    vec2 b = vec2(moving_responses[2 * k], moving_responses[2 * k + 1]);
    vec2 product = vec2(dot(a, b), a.y * b.x - a.x * b.y);
    float size = length(product);
    phases[2 * k] = size > 0 ? atan(product.y, product.x) : 0;
    phases[2 * k + 1] = trust * (size + product.x) * 0.5 * inversesqrt(size + 1e-37);
  }
  return phases;
}

Values pose_equations(Values phases, Matrix tensor) {
  float certainty = 0;
  Vector pull = Vector(0);
  for (int k = 0; k < kFilters; ++k) {
    certainty += phases[2 * k + 1];
    pull += 8 / kPi * phases[2 * k] * phases[2 * k + 1] * kDirections[k];
  }
  return pack(certainty * tensor, tensor * pull);
}

Values pose_equations(Values phases) {
  Matrix a = Matrix(0);
  Vector b = Vector(0);
  for (int k = 0; k < kFilters; ++k) {
    // Not written with outerProduct(), which NVIDIA's compiler gets wrong in an unrolled loop.
    for (int axis = 0; axis < D; ++axis) {
      a[axis] += phases[2 * k + 1] * kDirections[k][axis] * kDirections[k];
    }
    b += 4 / kPi * phases[2 * k] * phases[2 * k + 1] * kDirections[k];
  }
  return pack(a, b);
}

Values increment_of(Values equations, Vector stiffness) {
  Matrix a = matrix_in(equations);
  float trace = 0;
  for (int axis = 0; axis < D; ++axis) trace += a[axis][axis];
  float damping = 0.01 * abs(trace) + 0.001;
  Matrix damped = a;
  for (int axis = 0; axis < D; ++axis) damped[axis][axis] += (1 + stiffness[axis]) * damping;
  bool singular = abs(determinant(damped)) <= 1e-30;
  Vector step = singular ? Vector(0) : inverse(damped) * vector_in(equations, kEntries);
  float spread = length(vec2(a[0][0] - a[1][1], 2 * a[0][1]));
  return estimate(step, abs(D == 2 ? (trace - spread) / 2 : trace));
}

Values scaled(Values values, float displacement, float certainty) {
  return estimate(displacement * vector_in(values, 0), certainty * values[D]);
}

Values accumulated(Values old, Values increment) {
  float per_total = 1 / (old[D] + increment[D] + 1e-12);
  return estimate(vector_in(old, 0) + increment[D] * per_total * vector_in(increment, 0),
                  (old[D] * old[D] + increment[D] * increment[D]) * per_total);
}
