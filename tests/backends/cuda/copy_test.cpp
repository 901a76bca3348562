// Pageable arrays that are larger than all the pinned chunks together.
#include <numeric>

#include "backends/cuda/buffer.hpp"
#include "backends/cuda/texture.hpp"
#include "backends/values.hpp"
#include "harness/measure/device_pool.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

class CudaCopy : public testing::Test {
 protected:
  static constexpr Extent kSize{301, 299, 131};

  void SetUp() override {
    if (!devices_.has(Backend::cuda)) GTEST_SKIP() << devices_.why_not(Backend::cuda);
    std::iota(values.begin(), values.end(), 0.0F);
  }

  cuda::Device& device() { return dynamic_cast<cuda::Device&>(devices_.get(Backend::cuda)); }

  std::vector<float> values = std::vector<float>(kSize.count());
  std::vector<float> back = std::vector<float>(kSize.count());

 private:
  DevicePool devices_{0};
};

TEST_F(CudaCopy, ABufferGetsEveryValueInItsPlace) {
  cuda::Buffer<float> buffer(device(), kSize.count(), "values");
  buffer.upload(values);
  EXPECT_EQ(range_of_values(buffer.view().subspan(9'000'000, 1)).max, 9'000'000);
  buffer.download(back);
  EXPECT_TRUE(back == values);
}

TEST_F(CudaCopy, SixteenBitSamplesBecomeFloatsInTheirPlaces) {
  std::vector<std::uint16_t> samples(values.size());
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = i % 65521;
  const cuda::Buffer<float> buffer(device(), kSize.count(), "values");
  copy_values(samples, buffer.view());
  buffer.download(back);
  EXPECT_TRUE(std::ranges::equal(back, samples));
}

TEST_F(CudaCopy, StripsArePacked) {
  const Strips strips{values, 1'000'003, 3'000'000, 4};
  const cuda::Buffer<float> buffer(device(), strips.total(), "values");
  copy_values(strips, buffer.view());
  back.resize(strips.total());
  buffer.download(back);
  for (std::int64_t strip = 0; strip < strips.count; ++strip) {
    const auto packed = std::span(back).subspan(strip * strips.length, strips.length);
    EXPECT_TRUE(std::ranges::equal(packed, strips[strip])) << strip;
  }
}

TEST_F(CudaCopy, ATextureGetsEverySliceInItsPlace) {
  cuda::Texture texture(device(), cuda::Texture::Shape::volume, kSize, {}, "values");
  texture.upload(values, kSize);
  const auto from_second_slice = std::span(values).subspan(kSize.x * kSize.y);
  back.resize(from_second_slice.size());
  texture.download(back, 1);
  EXPECT_TRUE(std::ranges::equal(back, from_second_slice));
}

}  // namespace
}  // namespace triptych
