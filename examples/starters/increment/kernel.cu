extern "C" __global__ void kernel(const float* image, float* result) {
  const int x = blockIdx.x * BLOCK_X + threadIdx.x;
  const int y = blockIdx.y * BLOCK_Y + threadIdx.y;
  if (x >= SIZE_X || y >= SIZE_Y) return;
  const size_t pixel = size_t(y) * SIZE_X + x;
  result[pixel] = image[pixel] + 1;
}
