#include "harness/tune/search.hpp"

#include <cmath>

#include "algorithms/common/knob.hpp"
#include "harness/cases/knob_space.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

std::vector<Axis> blocks() {
  const DeviceInfo device{.blocks = {.sides = {1024, 1024, 64}, .threads = 1024}};
  return {{"block", block_knob("16x16").candidates(device)}};
}

std::vector<Attempt> search(const std::vector<Axis>& axes, const Attempt& start,
                            const Screen& screen, double seconds) {
  return triptych::search(KnobSpace(axes, start.knobs, {}), {start}, screen, {.seconds = seconds});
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

Axis powers_of_two(const std::string& name, int count) {
  Axis axis{name};
  for (int power = 0; power < count; ++power) axis.values.push_back(std::to_string(1 << power));
  return axis;
}

TEST(KnobSpace, ListsWhatTheConstraintsAllowAndAsksEachOnlyOnce) {
  std::vector<Axis> axes;
  for (const char* name : {"a", "b", "c", "d", "e", "f"}) axes.push_back(powers_of_two(name, 10));
  int asked = 0;
  const auto is_small = [&](const Settings& knobs) {
    ++asked;
    return knobs.integer("b") * knobs.integer("f") <= knobs.integer("LIMIT");
  };
  const KnobSpace space(axes, {}, {.constraints = {{"b f <= LIMIT", is_small, {"b", "f"}}}},
                        {{"LIMIT", "512"}});
  EXPECT_EQ(space.size(), 55 * 10000);
  EXPECT_EQ(asked, 100);
  EXPECT_EQ(space.find(space.knobs(123456)), 123456);
  EXPECT_EQ(space.find(space.knobs(0).with({{"b", "512"}, {"f", "2"}})), std::nullopt);
  axes.insert(axes.end(), 3, powers_of_two("g", 10));
  EXPECT_THAT(error_of([&] { return KnobSpace(axes, {}, {}).size(); }),
              HasSubstr("1e+09 combinations"));
}

// As in a tiled kernel, reuse grows with a product of knobs until it falls off a cliff. Far from
// the start lies the best, 1, and some candidates fail.
Attempt cliffs(const Settings& knobs, double /*best_cost*/) {
  const auto power = [&](const char* name) { return std::log2(knobs.number(name)); };
  const double tile = power("a") + power("b");
  const double cost = (tile > 7 ? 4 : 1 + 0.2 * (7 - tile)) +
                      0.1 * std::abs(power("a") - power("c")) + 0.1 * std::abs(power("d") - 5);
  return {knobs, power("c") + power("d") > 11 ? kNever : cost, 1};
}

TEST(Search, FindsTheBestOfALargeSpaceInAFewTries) {
  const KnobSpace space(
      {powers_of_two("a", 8), powers_of_two("b", 8), powers_of_two("c", 8), powers_of_two("d", 8)},
      {}, {});
  for (const std::uint64_t seed : {1, 2, 3}) {
    const std::vector<Attempt> ranking = triptych::search(
        space, {cliffs(space.knobs(0), 0)}, cliffs, {.seconds = 120, .seed = seed, .lookahead = 8});
    EXPECT_LE(ranking.size(), 121);
    EXPECT_EQ(ranking.front().cost, 1) << seed;
  }
}

}  // namespace
}  // namespace triptych
