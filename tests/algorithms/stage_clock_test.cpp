#include "algorithms/common/stage_clock.hpp"

#include <thread>

#include "tests/support/manual_device.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

StageTimes run_two_batches(ManualDevice& device, StageClock::Options options) {
  StageClock clock(device, options);
  clock.upload([&] { device.spend(5); });
  clock.compute([&] { clock.part("repack", [&] { device.spend(2); }); });
  clock.linear_share([&] {
    for (int batch = 0; batch < 2; ++batch) {
      clock.compute([&] { device.spend(10); });
      clock.download([&] { device.spend(1); });
      clock.off_the_clock([&] { device.spend(100); });
    }
  });
  clock.download([&] { device.spend(3); });
  return clock.finish();
}

TEST(StageClock, AddsUpBatchesAndCountsRepackingAsComputing) {
  ManualDevice device;
  const StageTimes times = run_two_batches(device, {});
  EXPECT_EQ(times.at("upload").ms(), 5);
  EXPECT_EQ(times.at("compute").ms(), 22);
  EXPECT_EQ(times.at("download").ms(), 5);
  EXPECT_FALSE(times.contains("repack"));
}

TEST(StageClock, TakesLateSetUpOutOfTheStages) {
  const auto device = open_device(Backend::cpu);
  StageClock clock(*device, {.time_parts = true});
  const auto nap = [] { std::this_thread::sleep_for(std::chrono::milliseconds(200)); };
  clock.compute([&] { clock.part("repack", [&] { device->set_up_late(nap); }); });
  EXPECT_GE(clock.late_setup_ms(), 200);
  for (const auto& [stage, time] : clock.finish()) EXPECT_LT(time.ms(), 100) << stage;
}

TEST(StageClock, LosesNothingOfALongSequence) {
  ManualDevice device;
  StageClock clock(device);
  for (int frame = 0; frame < 5000; ++frame) {
    clock.compute([&] { device.spend(2); });
    clock.off_the_clock([&] { device.spend(100); });
  }
  EXPECT_EQ(clock.finish().at("compute").ms(), 10000);
}

TEST(StageClock, StretchesOnlyTheLinearShare) {
  ManualDevice device;
  const StageTimes times = run_two_batches(device, {.time_parts = true});
  EXPECT_EQ(times.at("compute").ms(10), 202);
  EXPECT_EQ(times.at("repack").ms(10), 2);
  EXPECT_EQ(times.at("download").ms(10), 23);
}

TEST(StageClock, CountsAnEarlyUploadAndSaysThatStagesOverlap) {
  ManualDevice device;
  StageClock clock(device);
  EXPECT_FALSE(clock.saw_overlap());
  clock.upload_early([&] { device.spend(4); });
  EXPECT_TRUE(clock.saw_overlap());
  EXPECT_EQ(clock.finish().at("upload").ms(), 4);
}

TEST(StageClock, EmptiesCachesOffTheClock) {
  ManualDevice device;
  EXPECT_EQ(run_two_batches(device, {.cold_cache = true}).at("compute").ms(), 22);
  EXPECT_EQ(device.evictions(), 3);
}

}  // namespace
}  // namespace triptych
