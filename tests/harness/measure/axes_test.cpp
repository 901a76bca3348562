#include "harness/cases/axes.hpp"

#include "tests/support/support.hpp"

namespace triptych {
namespace {

std::vector<std::string> numbers(const std::string& text) {
  return parse_list({.name = "x"}, text);
}

std::vector<std::string> spelled(const std::vector<Settings>& all) {
  std::vector<std::string> texts;
  texts.reserve(all.size());
  for (const Settings& settings : all) texts.push_back(to_string(settings));
  return texts;
}

TEST(List, TakesValuesAndRanges) {
  EXPECT_THAT(numbers("0.25:1:0.25"), ElementsAre("0.25", "0.5", "0.75", "1"));
  EXPECT_THAT(numbers("0.1:0.3:0.1"), ElementsAre("0.1", "0.2", "0.3"));
  EXPECT_THAT(numbers("-0.3:0:0.1"), ElementsAre("-0.3", "-0.2", "-0.1", "0"));
  EXPECT_THAT(numbers("9,3:1:-1,2.0,7:8"), ElementsAre("9", "3", "2", "1", "7", "8"));
}

TEST(List, RefusesRangesThatNeverEnd) {
  for (const char* text : {"1:2:0", "2:1", "1:1e9:1", "1:2:3:4", "1,,2"}) {
    EXPECT_THAT(error_of([&] { numbers(text); }), HasSubstr("`x`: ")) << text;
  }
}

TEST(Combinations, CrossAxesOrMoveThemInLockstep) {
  const std::vector<Axis> axes{{"a", {"1", "2"}}, {"b", {"3", "4"}}, {"c", {"5"}}};
  EXPECT_THAT(spelled(combinations(axes)),
              ElementsAre("a=1 b=3 c=5", "a=1 b=4 c=5", "a=2 b=3 c=5", "a=2 b=4 c=5"));
  EXPECT_THAT(spelled(combinations(axes, {{"a", "b"}})), ElementsAre("a=1 b=3 c=5", "a=2 b=4 c=5"));
  EXPECT_THAT(error_of([&] { combinations(axes, {{"a", "c"}}); }), HasSubstr("of 2 values"));
}

}  // namespace
}  // namespace triptych
