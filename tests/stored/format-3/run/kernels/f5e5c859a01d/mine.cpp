// Adds 1 to every pixel.
//
//   image   [SIZE_Y][SIZE_X]  input
//   result  [SIZE_Y][SIZE_X]  output
//
// Every parameter that `triptych list increment` shows is a macro, as are BLOCK_X, BLOCK_Y and BLOCK_Z.
// A .cu or .comp file gets a thread for each value of the output, x first. A .cpp file is called once.

extern "C" void kernel(const float* image, float* result) {
#pragma omp parallel for simd
  for (long pixel = 0; pixel < long(SIZE_X) * SIZE_Y; ++pixel) result[pixel] = image[pixel] + 1;
}
