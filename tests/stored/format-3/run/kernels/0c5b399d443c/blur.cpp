// Each row is blurred in tiles of TILE pixels: first down the columns, and then across their sums.
constexpr int kSide = 2 * RADIUS + 1;

static int clamp(int index, int count) {
  return index < 0 ? 0 : index < count ? index : count - 1;
}

static void blur_tile(const float* image, int left, int y, float* blurred) {
  float columns[TILE + 2 * RADIUS] = {};
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    const float* row = image + long(WIDTH) * clamp(y + dy, HEIGHT);
    for (int i = 0; i < TILE + 2 * RADIUS; ++i) columns[i] += row[clamp(left + i - RADIUS, WIDTH)];
  }
  for (int i = 0; i < TILE && left + i < WIDTH; ++i) {
    float sum = 0;
    for (int dx = 0; dx < kSide; ++dx) sum += columns[i + dx];
    blurred[long(WIDTH) * y + left + i] = sum / (kSide * kSide);
  }
}

extern "C" void kernel(const float* image, float* blurred) {
#pragma omp parallel for collapse(2)
  for (int y = 0; y < HEIGHT; ++y) {
    for (int left = 0; left < WIDTH; left += TILE) blur_tile(image, left, y, blurred);
  }
}
