// The definition. It takes double where a kernel takes float.
static int clamp(int index, int count) {
  return index < 0 ? 0 : index < count ? index : count - 1;
}

extern "C" void reference(const double* image, double* blurred) {
#pragma omp parallel for
  for (long pixel = 0; pixel < long(WIDTH) * HEIGHT; ++pixel) {
    double sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
      const double* row = image + long(WIDTH) * clamp(pixel / WIDTH + dy, HEIGHT);
      for (int dx = -RADIUS; dx <= RADIUS; ++dx) sum += row[clamp(pixel % WIDTH + dx, WIDTH)];
    }
    blurred[pixel] = sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
  }
}
