#include "harness/measure/sampling/fitting.hpp"

#include <gtest/gtest.h>

namespace triptych {
namespace {

double ms_at(std::int64_t length) {
  return 0.25 + 0.015625 * static_cast<double>(length);
}

TEST(Fitting, FindsTheMostThatFits) {
  EXPECT_EQ(fit_length(10000, 1, ms_at), 48);
  EXPECT_EQ(fit_length(10000, 50, ms_at), 3184);
  EXPECT_EQ(fit_length(30, 50, ms_at), 30);
  EXPECT_EQ(fit_length(30, 0.27, ms_at), 1);
  EXPECT_EQ(fit_length(30, 0.25, ms_at), 0);
}

}  // namespace
}  // namespace triptych
