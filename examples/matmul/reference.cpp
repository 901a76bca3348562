extern "C" void reference(const double* a, const double* b, double* c) {
#pragma omp parallel for
  for (long row = 0; row < N; ++row) {
    for (long column = 0; column < N; ++column) c[row * N + column] = 0;
    for (long k = 0; k < N; ++k) {
      for (long column = 0; column < N; ++column)
        c[row * N + column] += a[row * N + k] * b[k * N + column];
    }
  }
}
