#include "backends/support/clock_sensor.hpp"

#include "tests/support/support.hpp"

namespace triptych {
namespace {

constexpr const char* kUuid = "00112233445566778899aabbccddeeff";

std::optional<Clocks> read_fake(const std::string& uuid) {
  return ClockSensor(uuid, program_path("libtriptych_fake_driver.so").c_str()).read();
}

TEST(ClockSensor, ReadsTheClocksAndWhatHoldsThemDown) {
  const Clocks clocks = read_fake(kUuid).value_or(Clocks{});
  EXPECT_EQ(clocks.core_mhz, 1410);
  EXPECT_EQ(clocks.memory_mhz, 2619);
  EXPECT_THAT(clocks.throttles, ElementsAre("heat", "power"));
}

TEST(ClockSensor, ReadsThePowerLimitInForce) {
  const GpuLimits limits =
      ClockSensor(kUuid, program_path("libtriptych_fake_driver.so").c_str()).limits();
  EXPECT_EQ(limits.power_w, 200);
  EXPECT_EQ(limits.default_power_w, 700);
  EXPECT_EQ(limits.core_mhz, 1980);
  EXPECT_EQ(ClockSensor(kUuid, "no-such-library.so").limits().power_w, 0);
}

TEST(ClockSensor, SaysNothingWhereTheDriverDoesNot) {
  EXPECT_FALSE(read_fake("ffffffffffffffffffffffffffffffff"));
  EXPECT_FALSE(read_fake(""));
  EXPECT_FALSE(ClockSensor(kUuid, "no-such-library.so").read());
}

TEST(Clocks, KeepTheWorstOfTwoReadings) {
  Clocks clocks{1980, 1500, {"heat"}};
  clocks.keep_worst({1200, 2619, {"power"}});
  EXPECT_EQ(clocks.core_mhz, 1200);
  EXPECT_EQ(clocks.memory_mhz, 1500);
  EXPECT_THAT(clocks.throttles, ElementsAre("heat", "power"));
}

}  // namespace
}  // namespace triptych
