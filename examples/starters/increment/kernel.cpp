extern "C" void kernel(const float* image, float* result) {
#pragma omp parallel for simd
  for (long pixel = 0; pixel < long(SIZE_X) * SIZE_Y; ++pixel) result[pixel] = image[pixel] + 1;
}
