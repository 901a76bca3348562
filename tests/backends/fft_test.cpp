#include "backends/cpu/fft.hpp"

#include <numbers>

#include "backends/gl/fft/fft.hpp"
#include "tests/backends/fft_support.hpp"

namespace triptych {
namespace {

std::vector<Complex> on_gl(Device& any, const FftBatch& batch, std::vector<Complex> values,
                           FftDirection direction) {
  auto& device = dynamic_cast<gl::Device&>(any);
  gl::Buffer<Complex> buffer(device, batch.count(), "rows");
  buffer.upload(values);
  gl::Fft(device, batch).transform(buffer, direction);
  buffer.download(values);
  return values;
}

TEST(Fft, FftwFindsAWaveAtItsFrequency) {
  std::vector<Complex> rows(2 * 12);
  for (int n = 0; n < 12; ++n) rows[12 + n] = std::polar(1.0, 2 * std::numbers::pi * 5 * n / 12);
  cpu::Fft({.length = 12, .rows = 2}).transform(rows, FftDirection::forward);
  for (int i = 0; i < 24; ++i) EXPECT_NEAR(std::abs(rows[i]), i == 12 + 5 ? 12 : 0, 1e-5) << i;
}

TEST(Fft, ShadersAgreeWithFftw) {
  expect_as_fftw(Backend::gl, on_gl);
}

TEST(Fft, ShadersRefuseAHugePrime) {
  DevicePool devices;
  if (!devices.has(Backend::gl)) GTEST_SKIP() << devices.why_not(Backend::gl);
  auto& device = dynamic_cast<gl::Device&>(devices.get(Backend::gl));
  EXPECT_THAT(error_of([&] { gl::Fft(device, {.length = 2 * 2053}); }), HasSubstr("prime factor"));
}

TEST(Fft, FastLengthsHaveSmallFactors) {
  EXPECT_EQ(fast_fft_length(2048), 2048);
  EXPECT_EQ(fast_fft_length(1120), 1125);
  EXPECT_EQ(fast_fft_length(1), 1);
}

}  // namespace
}  // namespace triptych
