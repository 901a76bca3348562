#include "harness/tune/finals.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <random>

#include "tests/support/support.hpp"

namespace triptych {
namespace {

// Each contestant's times by round, with the default first. There is time for just those rounds.
Lead play(const std::vector<std::vector<double>>& times) {
  std::vector<Settings> finalists;
  for (std::size_t i = 1; i < times.size(); ++i) finalists.push_back({{"id", std::to_string(i)}});
  std::map<std::int64_t, std::size_t> turns;
  const Turn turn = [&](const Settings& knobs) {
    const std::int64_t id = knobs.integer("id");
    return Attempt{knobs, times.at(id).at(turns[id]++), id == 0 ? 1.0 : 0.0};
  };
  const auto rounds = static_cast<double>(times.front().size());
  return run_finals({{"id", "0"}}, finalists, turn, rounds).value_or(Lead{});
}

// The logarithms of the ratios are 0.1, 0.2 and 0.3, so their standard error is 0.1 / √3.
TEST(Finals, GiveStudentsIntervalOfPairedRatios) {
  const Lead lead = play({{std::exp(0.1), std::exp(0.2), std::exp(0.3)}, {1, 1, 1}});
  EXPECT_NEAR(lead.gain, std::exp(0.2) - 1, 1e-12);
  EXPECT_NEAR(lead.uncertainty, std::exp(0.2) * 9.925 * 0.1 / std::sqrt(3), 1e-3);
  EXPECT_FALSE(lead.is_clear());
  EXPECT_FALSE(lead.is_settled());
}

TEST(Finals, SeeThroughAMachineThatSlowsDown) {
  const Lead lead = play({{100, 150, 200, 300}, {99.9, 149.9, 200, 299}, {97, 145.5, 194.1, 291}});
  EXPECT_EQ(lead.knobs.text("id"), "2");
  EXPECT_NEAR(lead.gain, 0.031, 0.001);
  EXPECT_TRUE(lead.is_clear());
}

TEST(Finals, TakeAFinalistThatIsFarFasterHoweverItsTimesScatter) {
  EXPECT_TRUE(play({{20, 20, 20}, {0.01, 0.03, 0.02}}).is_clear());
}

TEST(Finals, DoNotLeaveTheDefaultForATrifle) {
  const Lead lead = play({{100, 100, 100}, {99.8, 99.8, 99.8}});
  EXPECT_FALSE(lead.is_clear());
  EXPECT_TRUE(lead.is_settled());
}

TEST(Finals, DropAFinalistThatGoesWrongOnce) {
  const double wrong = std::numeric_limits<double>::infinity();
  EXPECT_EQ(play({{100, 100, 100}, {10, wrong}, {90, 90, 90}}).knobs.text("id"), "2");
  EXPECT_EQ(play({{100, 100, 100}, {10, wrong}}).rounds, 0);
}

TEST(Finals, SeldomFindAWinnerAmongEquals) {
  std::mt19937 engine(1);
  std::lognormal_distribution noise(0.0, 0.05);
  int winners = 0;
  for (int game = 0; game < 1000; ++game) {
    std::vector<std::vector<double>> times(4, std::vector<double>(6));
    for (std::vector<double>& own : times) {
      std::ranges::generate(own, [&] { return noise(engine); });
    }
    winners += play(times).is_clear() ? 1 : 0;
  }
  EXPECT_LT(winners, 30);  // 15 are expected.
}

}  // namespace
}  // namespace triptych
