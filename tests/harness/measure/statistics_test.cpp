#include "harness/measure/statistics.hpp"

#include <cmath>
#include <random>

#include "tests/support/support.hpp"

namespace triptych {
namespace {

TEST(Statistics, TheMedianAndSpreadIgnoreAnOutlier) {
  const Timing timing = summarize({3, 1, 1000, 2, 4});
  EXPECT_EQ(timing.median_ms, 3);
  EXPECT_EQ(timing.spread_ms, 2);
  EXPECT_EQ(timing.samples, 5);
}

TEST(Statistics, QuantilesAreThoseOfTheTables) {
  EXPECT_NEAR(student_t(0.95, 1), 12.706, 0.001);
  EXPECT_NEAR(student_t(0.95, 2), 4.303, 0.001);
  EXPECT_NEAR(student_t(0.99, 5), 4.032, 0.001);
  EXPECT_NEAR(student_t(0.95, 30), 2.042, 0.001);
  EXPECT_NEAR(normal_z(0.95), 1.960, 0.001);
}

// The sign test's tables give the third lowest and the third highest of twelve.
TEST(Statistics, EnoughValuesGiveAnIntervalOfRanks) {
  const Interval interval = median_interval({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1e9});
  EXPECT_EQ(interval.low, 3);
  EXPECT_EQ(interval.high, 10);
}

TEST(Statistics, TheIntervalCoversTheTrueMedian) {
  constexpr int kTrials = 1000;
  std::mt19937 random(1);
  std::lognormal_distribution<double> times(0, 0.2);  // whose median is 1
  for (const int count : {3, 5, 6, 12}) {
    int covered = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      std::vector<double> values(count);
      for (double& value : values) value = times(random);
      const auto [low, high] = median_interval(values);
      if (low <= 1 && high >= 1) ++covered;
    }
    EXPECT_NEAR(1.0 * covered / kTrials, 0.965, 0.03) << count;
  }
}

TEST(Statistics, ItIsTheRoundsThatMustAgree) {
  EXPECT_TRUE(is_steady(summarize_rounds({{90, 100, 130}, {100.2}, {100.1, 99.9}})));
  EXPECT_FALSE(is_steady(summarize_rounds({{100, 100, 100}, {110, 110, 110}, {100, 100, 100}})));
  EXPECT_FALSE(is_steady(summarize_rounds({{100, 100, 100}})));
}

}  // namespace
}  // namespace triptych
