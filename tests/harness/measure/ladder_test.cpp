#include "harness/measure/sampling/ladder.hpp"

#include <gtest/gtest.h>

#include "algorithms/sart/sart.hpp"

namespace triptych {
namespace {

TEST(Ladder, AShorterScanKeepsItsOppositeViewsAndAvoidsRightAngles) {
  EXPECT_EQ(typical_length(32, 400), 34);
  EXPECT_EQ(typical_length(32, 401), 33);
  EXPECT_EQ(typical_length(0, 400), 1);
}

TEST(Ladder, GrowsOneCountToTheFullBeforeTheNext) {
  const Algorithm sart = sart::algorithm();
  const Case whole{.algorithm = &sart, .problem = {{"projections", "30"}, {"iterations", "20"}}};
  Ladder ladder(whole, {"projections", "iterations"});
  EXPECT_EQ(ladder.describe(), "3 projections, 1 iterations");
  EXPECT_EQ(ladder.stretch(), 200);

  ladder.climb(2);
  EXPECT_EQ(ladder.describe(), "6 projections, 1 iterations");
  ladder.climb(3);
  EXPECT_EQ(ladder.describe(), "1 iterations");
  ladder.climb(10);
  EXPECT_EQ(ladder.stretch(), 2);
  EXPECT_FALSE(ladder.is_at_top());

  ladder.climb(2);
  EXPECT_TRUE(ladder.is_at_top());
  EXPECT_EQ(ladder.rung().problem, whole.problem);
}

}  // namespace
}  // namespace triptych
