#include "backends/cpu/uncached.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace triptych {
namespace {

TEST(PoisonUncached, FillsItsSpanAndNothingElseAtAnyAlignment) {
  const auto is_nan = [](float value) { return std::isnan(value); };
  for (const std::size_t count : {0, 1, 15, 16, 17, 100, (1 << 20) + 70'001}) {
    for (std::size_t offset = 0; offset < 17; ++offset) {
      std::vector<float> memory(offset + count + 17);
      const std::span<float> values = std::span(memory).subspan(offset, count);
      cpu::poison_uncached(values);
      EXPECT_TRUE(std::ranges::all_of(values, is_nan)) << count << " values from " << offset;
      EXPECT_EQ(std::ranges::count_if(memory, is_nan), count) << "from " << offset;
    }
  }
}

}  // namespace
}  // namespace triptych
