#include "backends/cuda/libraries/fft.hpp"

#include "tests/backends/fft_support.hpp"

namespace triptych {
namespace {

std::vector<Complex> on_cuda(Device& any, const FftBatch& batch, std::vector<Complex> values,
                             FftDirection direction) {
  auto& device = dynamic_cast<cuda::Device&>(any);
  const std::span pairs(reinterpret_cast<float2*>(values.data()), values.size());
  cuda::Buffer<float2> buffer(device, batch.count(), "rows");
  buffer.upload(pairs);
  const cuda::Fft fft(device, batch);
  fft.transform(buffer, direction);
  buffer.download(pairs);
  return values;
}

TEST(Fft, CufftAgreesWithFftw) {
  expect_as_fftw(Backend::cuda, on_cuda);
}

}  // namespace
}  // namespace triptych
