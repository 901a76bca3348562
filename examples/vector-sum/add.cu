extern "C" __global__ void kernel(const float* a, const float* b, float* sum) {
  const int i = blockIdx.x * BLOCK_X + threadIdx.x;
  if (i < N) sum[i] = a[i] + b[i];
}
