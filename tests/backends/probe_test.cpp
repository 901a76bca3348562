#include "backends/support/probe.hpp"

#include <cmath>

#include "harness/measure/device_pool.hpp"
#include "tests/support/manual_device.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

TEST(Probe, FindsTheRateBehindAFixedOverhead) {
  ManualDevice device;
  const double rate =
      peak_rate(device, 5e6, [&](int rounds) { device.spend(0.01 + 0.1 * rounds); });
  EXPECT_NEAR(rate, 50, 0.1);
}

class Ceilings : public testing::TestWithParam<Backend> {};

TEST_P(Ceilings, CoverWhatTheDeviceHasAndLeaveNoMemoryTaken) {
  DevicePool devices;
  if (!devices.has(GetParam())) GTEST_SKIP() << devices.why_not(GetParam());
  Device& device = devices.get(GetParam());
  const Amounts ceilings = device.measure_ceilings();
  EXPECT_EQ(ceilings.size(), GetParam() == Backend::cpu ? 2 : kResources.size());
  for (const auto& [resource, rate] : ceilings) {
    EXPECT_TRUE(rate > 0 && std::isfinite(rate)) << names_of(resource).label << ": " << rate;
  }
  device.limit_memory(kMebibyte);
  EXPECT_EQ(device.memory_left(), kMebibyte);
}

INSTANTIATE_TEST_SUITE_P(, Ceilings, testing::ValuesIn(kBackends),
                         [](const auto& test) { return to_string(test.param); });

}  // namespace
}  // namespace triptych
