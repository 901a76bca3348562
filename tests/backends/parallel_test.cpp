#include "backends/support/parallel.hpp"

#include "tests/support/support.hpp"

namespace triptych {
namespace {

TEST(ParallelLoop, VisitsEachIndexOnce) {
  std::vector<int> visits(1000);
  for_each_in_parallel(std::ssize(visits), [&](std::int64_t index) { ++visits[index]; });
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(ParallelLoop, ThrowsTheErrorOfTheLowestIndex) {
  const auto fail_from_37 = [](std::int64_t index) {
    if (index >= 37) throw bad_input(std::to_string(index));
  };
  for (int round = 0; round < 50; ++round)
    EXPECT_EQ(error_of([&] { for_each_in_parallel(100, fail_from_37); }), "37");
}

}  // namespace
}  // namespace triptych
