extern "C" void reference(const double* a, const double* b, double* sum) {
  for (int i = 0; i < N; ++i) sum[i] = a[i] + b[i];
}
