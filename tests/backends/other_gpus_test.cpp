// What other makers' drivers, and clusters, do differently.
#include <cstdlib>

#include "backends/gl/context/video_memory.hpp"
#include "backends/gl/context/visible_gpus.hpp"
#include "backends/gl/timeline.hpp"
#include "tests/support/support.hpp"

namespace triptych::gl {
namespace {

constexpr std::uint64_t kSecond = 1'000'000'000;

TEST(TimeStamps, Of36BitsSurviveWrappingAndSpansOfSeveralPeriods) {
  constexpr std::uint64_t kPeriod = std::uint64_t{1} << 36;
  const auto reading_at = [](std::uint64_t seconds) { return (68 + seconds) * kSecond % kPeriod; };
  CounterUnwrapper clock(36);
  EXPECT_EQ(clock.elapsed_ms(reading_at(0), 5), 0);
  EXPECT_NEAR(clock.elapsed_ms(reading_at(2), 6), 2000, 1e-6);  // The host was far ahead.
  EXPECT_NEAR(clock.elapsed_ms(reading_at(200), 190'000), 200'000, 1e-6);
}

TEST(TimeStamps, Of64BitsAreTakenAsTheyAre) {
  CounterUnwrapper clock(64);
  clock.elapsed_ms(1'700'000'000 * kSecond, 0);
  EXPECT_EQ(clock.elapsed_ms(1'700'000'000 * kSecond + 1500, 900), 0.0015);
}

TEST(VideoMemory, AnIntegratedGpuHasTheHostsTooAndACardHasNot) {
  const VideoMemory integrated{256 * kMebibyte, 200 * kMebibyte, 3800 * kMebibyte};
  EXPECT_EQ(integrated.usable_bytes(8000 * kMebibyte), 4000 * kMebibyte);
  EXPECT_EQ(integrated.usable_bytes(1000 * kMebibyte), 1200 * kMebibyte);
  const VideoMemory card{8192 * kMebibyte, 7000 * kMebibyte, 16000 * kMebibyte};
  EXPECT_EQ(card.usable_bytes(32000 * kMebibyte), 7000 * kMebibyte);
}

TEST(VisibleGpus, AreThoseThatTheDriverLeavesIfTheVariableIsSet) {
  const Path driver = program_path("libtriptych_fake_driver.so");
  const std::vector<std::string> all{"all"};
  unsetenv("CUDA_VISIBLE_DEVICES");
  EXPECT_EQ(visible_nvidia_gpus(driver.c_str()).value_or(all), all);
  setenv("CUDA_VISIBLE_DEVICES", "3", 1);
  EXPECT_THAT(visible_nvidia_gpus(driver.c_str()).value_or(all),
              ElementsAre("abababababababababababababababab"));
  EXPECT_THAT(visible_nvidia_gpus("no-such-library.so").value_or(all), testing::IsEmpty());
  unsetenv("CUDA_VISIBLE_DEVICES");
}

}  // namespace
}  // namespace triptych::gl
