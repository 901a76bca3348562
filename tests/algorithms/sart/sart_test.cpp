// Every variant of SART against what can be worked out by hand, and against a ball.
#include "algorithms/sart/sart.hpp"

#include "algorithms/sart/problem/stopping.hpp"
#include "algorithms/sart/reference.hpp"
#include "tests/algorithms/ct/ball.hpp"
#include "tests/support/every_variant.hpp"

namespace triptych::sart {
namespace {

using ct::Ball;
using testing::Each;
using testing::FloatNear;

constexpr ct::Orbit kOrbit{.sod = 100, .sdd = 200, .pixel_u = 1, .pixel_v = 1};
constexpr Ball kBall{.centre_mm = {2, -1, 1}, .radius_mm = 6};

Options bench(int views) {
  Options options{.grid = {.size = {32, 32, 28}, .voxel_mm = {0.6, 0.6, 0.6}},
                  .scan = {.detector = {66, 50}}};
  for (const double angle : ct::spread(views, 360))
    options.scan.views.push_back(kOrbit.view_at(angle));
  return options;
}

// A helix, with a detector that rolls and leans.
Options wobbly() {
  Options options = bench(17);
  double rise_mm = -4;
  for (ct::View& view : options.scan.views) {
    view.source.z = view.centre.z = rise_mm;
    view.v = view.v + 0.05 * rise_mm * view.u + 0.004 * view.source;
    view.u.z = -0.1 * rise_mm;
    rise_mm += 0.5;
  }
  return options;
}

class EverySart : public EveryVariant<Reconstructor> {
 protected:
  Outcome reconstruct(const Options& options, const std::vector<float>& scan, int iterations) {
    const auto sart = make(options);
    StageClock clock(device());
    Outcome outcome{.volume = std::vector<float>(options.grid.size.count(), NAN)};
    sart->load(scan, clock);
    for (int i = 0; i < iterations; ++i) outcome.residuals.push_back(sart->iterate(clock));
    sart->read(0, outcome.volume, clock);
    return outcome;
  }

  void expect_ball(const Options& options) {
    const auto [volume, residuals] = reconstruct(options, kBall.project(options.scan), 8);
    EXPECT_NEAR((Ball{kBall.centre_mm, 3.5}.mean_of(options.grid, volume)), 1, 0.01);
    EXPECT_NEAR((Ball{{-7, 7, 0}, 2}.mean_of(options.grid, volume)), 0, 0.02);
    EXPECT_TRUE(std::ranges::is_sorted(residuals, std::greater{}));
    EXPECT_LT(residuals.back(), residuals.front() / 3);
  }
};

INSTANTIATE_TEST_SUITE_P(, EverySart, EverySart::all(), EverySart::name_of);

TEST_P(EverySart, TakesItsViewsFromAFile) {
  Options options = bench(7);
  options.subset = 3;
  const std::vector<float> scan = kBall.project(options.scan);
  const auto read = [&](std::int64_t first, std::span<float> views) {
    std::copy_n(scan.begin() + first * options.scan.detector.count(), views.size(), views.begin());
  };
  const auto sart = make(options);
  StageClock clock(device());
  sart->load_from_file({layout_of(options.scan), read}, clock);
  for (int i = 0; i < 2; ++i) sart->iterate(clock);
  std::vector<float> volume(options.grid.size.count());
  sart->read(0, volume, clock);
  EXPECT_EQ(volume, reconstruct(options, scan, 2).volume);
}

// One ray through 8 mm of density 0.5: each update closes a quarter of what is left.
TEST_P(EverySart, ClosesTheRelaxationsShareOfTheGap) {
  const ct::Orbit wide{.sod = 100, .sdd = 200, .pixel_u = 99, .pixel_v = 99};
  Options options{.grid = {.size = {4, 4, 9}, .voxel_mm = {2, 2, 2}},
                  .scan = {{1, 1}, {wide.view_at(0), wide.view_at(90)}},
                  .relaxation = 0.25};
  const Outcome in_turn = reconstruct(options, {4, 4}, 1);
  EXPECT_THAT(in_turn.volume, Each(FloatNear(0.5 * (1 - 0.75 * 0.75), 1e-5)));
  EXPECT_NEAR(in_turn.residuals[0], std::sqrt((4 * 4 + 3 * 3) / 2.0), 1e-4);

  options.subset = 5;
  EXPECT_THAT(reconstruct(options, {4, 4}, 1).volume, Each(FloatNear(0.5 * 0.25, 1e-5)));
}

TEST_P(EverySart, ConvergesOnABall) {
  expect_ball(bench(17));
}

TEST_P(EverySart, ConvergesOnAnyTrajectory) {
  Options options = wobbly();
  options.subset = 2;
  expect_ball(options);
}

TEST_P(EverySart, ConvergesWhereTheDetectorIsInsideTheVolume) {
  Options options = bench(17);
  const std::vector<float> scan = kBall.project(options.scan);
  for (ct::View& view : options.scan.views) view = {view.source, {}, 0.5 * view.u, 0.5 * view.v};
  const std::vector<float> volume = reconstruct(options, scan, 4).volume;
  EXPECT_NEAR((Ball{kBall.centre_mm, 3.5}.mean_of(options.grid, volume)), 1, 0.02);
}

TEST_P(EverySart, FollowsTheReferenceBeyondTheDetectorsTop) {
  Options options = bench(5);
  options.grid = {.size = {12, 12, 14}, .voxel_mm = {1.5, 1.5, 1.5}};
  options.scan.detector = {40, 30};
  options.overhang_rows = 3.3;
  const std::vector<float> scan = ct::project_rod(options.scan, 7);
  EXPECT_THAT(reconstruct(options, scan, 1).volume,
              testing::Pointwise(FloatNear(2 * GetParam().tolerance),
                                 reference_outcome(options, scan, 1).volume));
}

TEST_P(EverySart, ClampsOnlyIfAsked) {
  Options options = bench(5);
  const std::vector<float> scan = kBall.project(options.scan);
  EXPECT_LT(std::ranges::min(reconstruct(options, scan, 2).volume), -0.01);
  options.nonnegative = true;
  EXPECT_EQ(std::ranges::min(reconstruct(options, scan, 2).volume), 0);
}

TEST_P(EverySart, IgnoresRaysThatMiss) {
  Options options = bench(1);
  options.grid = {.size = {3, 3, 3}, .voxel_mm = {0.1, 0.1, 0.1}};  // between the middle rays
  const std::vector<float> scan(options.scan.ray_count(), 7);
  EXPECT_THAT(reconstruct(options, scan, 1).volume, Each(0));
}

TEST(SartStopping, GoesOnWhileTheResidualFallsOrTheUpdatesAreSmall) {
  const auto should_continue = [](const Stopping& stopping, const std::vector<float>& residuals) {
    return stopping.should_continue(residuals, std::array{1.0});
  };
  const Stopping usual{.max_iterations = 20, .at_noise = true, .subsets = 60, .relaxation = 0.5};
  EXPECT_TRUE(should_continue(usual, {1, 0.5F, 0.3F}));
  EXPECT_FALSE(should_continue(usual, {1, 0.5F, 0.48F}));
  EXPECT_TRUE(should_continue({.at_noise = true, .subsets = 60, .relaxation = 0.01}, {1, 0.98F}));
  EXPECT_TRUE(should_continue({.subsets = 60}, {1, 0.5F, 0.5F}));
  EXPECT_FALSE(should_continue({.subsets = 60}, {1, 0.5F, 0.8F}));
}

TEST(SartOrder, TakesEachViewOnceAndFarFromTheLast) {
  for (const int views : {1, 2, 6, 20, 228, 721}) {
    ct::Scan scan = bench(views).scan;
    std::ranges::sort(scan.views, {}, [](const ct::View& view) { return view.source.x; });
    std::vector<std::int64_t> order = view_order(scan);
    for (int i = 1; i < views && views >= 20; ++i) {
      const double turn = degrees_of(scan.views[order[i]]) - degrees_of(scan.views[order[i - 1]]);
      EXPECT_GT(std::abs(std::remainder(turn, 180)), 30) << views;  // Opposite views are alike.
    }
    std::ranges::sort(order);
    EXPECT_EQ(std::ranges::unique(order).size(), 0);
    EXPECT_EQ(order.back(), views - 1);
  }
}

}  // namespace
}  // namespace triptych::sart
