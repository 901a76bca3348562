#include "harness/tune/search.hpp"

#include <cmath>

#include "algorithms/common/knob.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

std::vector<Axis> blocks() {
  const DeviceInfo device{.blocks = {.sides = {1024, 1024, 64}, .threads = 1024}};
  return {{"block", block_knob("16x16").candidates(device)}};
}

std::vector<Attempt> search(const std::vector<Axis>& axes, const Attempt& start,
                            const Screen& screen, double seconds) {
  return triptych::search(make_search_space(axes, start.knobs, {}), start, screen, seconds);
}

// A bowl around 128x2, and a second for every look.
Attempt bowl(const Settings& knobs, double /*best_ms*/) {
  const Extent block = knobs.extent("block");
  return {knobs, 10 + std::hypot(std::log2(block.x) - 7, std::log2(block.y) - 1), 1};
}

TEST(Search, IsExhaustiveWhereThereIsTime) {
  const Screen with_a_hidden_best = [](const Settings& knobs, double best_ms) {
    return knobs.text("block") == "1x1024" ? Attempt{knobs, 1, 1} : bowl(knobs, best_ms);
  };
  const std::vector<Attempt> ranking =
      search(blocks(), bowl({{"block", "16x16"}}, 0), with_a_hidden_best, 60);
  EXPECT_EQ(ranking.size(), 51);
  EXPECT_EQ(ranking[0].knobs.text("block"), "1x1024");
  EXPECT_EQ(ranking[1].knobs.text("block"), "128x2");
}

TEST(Search, WithLittleTimeClimbsTowardsTheBest) {
  const std::vector<Attempt> ranking = search(blocks(), bowl({{"block", "16x16"}}, 0), bowl, 16);
  EXPECT_LE(ranking.size(), 17);
  EXPECT_EQ(ranking[0].knobs.text("block"), "128x2");
}

TEST(Search, BeginsNothingThatWouldOverrun) {
  const Screen halving = [](const Settings& knobs, double /*best_ms*/) {
    return Attempt{knobs, 16 / knobs.number("threads"), 16 / knobs.number("threads")};
  };
  const std::vector<Axis> axes{{"threads", {"1", "2", "4", "8", "16"}}};
  const std::vector<Attempt> ranking = search(axes, halving({{"threads", "16"}}, 0), halving, 10);
  EXPECT_EQ(ranking.back().knobs.text("threads"), "4");
}

TEST(Search, CrossesKnobsAndKeepsThoseThatItDoesNotSearch) {
  const std::vector<Axis> axes{{"tile", {"8x1", "8x4"}}, {"mode", {"max", "min"}}};
  const Settings start{{"tile", "9x9"}, {"mode", "min"}, {"other", "7"}};
  const Screen flat = [](const Settings& knobs, double /*best_ms*/) {
    return Attempt{knobs, 1, 0};
  };
  const std::vector<Attempt> ranking = search(axes, flat(start, 0), flat, 1);
  ASSERT_EQ(ranking.size(), 5);
  for (const Attempt& attempt : ranking) EXPECT_EQ(attempt.knobs.text("other"), "7");
}

}  // namespace
}  // namespace triptych
