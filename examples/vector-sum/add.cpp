extern "C" void kernel(const float* a, const float* b, float* sum) {
#pragma omp parallel for simd
  for (int i = 0; i < N; ++i) sum[i] = a[i] + b[i];
}
