// Every variant of FDK against a ball, whose density is known.
#include "algorithms/fdk/fdk.hpp"

#include <numbers>
#include <numeric>

#include "algorithms/backproject/runs.hpp"
#include "algorithms/fdk/reference.hpp"
#include "algorithms/fdk/weights.hpp"
#include "tests/algorithms/ct/ball.hpp"
#include "tests/support/every_variant.hpp"

namespace triptych::fdk {
namespace {

using ct::Ball;
using ct::spread;

constexpr Ball kBall{.radius_mm = 10};

// A fan of 22°.
Options bench() {
  return {.grid = {.size = {13, 13, 9}, .voxel_mm = {2, 2, 2}},
          .detector = {80, 64},
          .orbit = {.sod = 100, .sdd = 200, .pixel_u = 1, .pixel_v = 1},
          .degrees = spread(60, 360)};
}

class EveryFdk : public EveryVariant<Reconstructor> {
 protected:
  std::vector<float> reconstruct(const Options& options, const std::vector<float>& scan) {
    const auto fdk = make(options);
    StageClock clock(device());
    std::vector<float> volume(options.grid.size.count(), NAN);
    fdk->load(scan);
    fdk->reconstruct(0, volume, clock);
    note = fdk->note();
    return volume;
  }

  std::vector<float> reconstruct(const Options& options, const Ball& ball = kBall) {
    return reconstruct(options, ball.project(options.scan()));
  }

  float centre_of(const Options& options) {
    return reconstruct(options)[options.grid.size.count() / 2];
  }

  static void expect_same(const std::vector<float>& found, const std::vector<float>& expected) {
    EXPECT_THAT(found, testing::Pointwise(testing::FloatNear(GetParam().tolerance), expected));
  }

  // Every voxel within the radius has density 1, and all are as the reference has them.
  void expect_uniform(const Options& options, const std::vector<float>& scan, double radius_mm,
                      double slack) {
    const std::vector<float> volume = reconstruct(options, scan);
    std::vector<std::int64_t> voxels(volume.size());
    std::iota(voxels.begin(), voxels.end(), 0);
    const auto bounds = reference_voxels(options, scan, voxels);
    for (const std::int64_t voxel : voxels) {
      ASSERT_GE(volume[voxel], bounds[voxel].low - GetParam().tolerance) << voxel;
      ASSERT_LE(volume[voxel], bounds[voxel].high + GetParam().tolerance) << voxel;
      if (length(options.grid.centre_mm(voxel)) > radius_mm) continue;
      ASSERT_NEAR(volume[voxel], 1, slack) << voxel;
    }
  }

  std::string note;
};

INSTANTIATE_TEST_SUITE_P(, EveryFdk, EveryFdk::all(), EveryFdk::name_of);

TEST_P(EveryFdk, SharesFetchesByTheSymmetriesThatTheScanHas) {
  const bool is_half = GetParam().name == "half";
  const bool shares = is_half || (GetParam().name == "tuned" && GetParam().backend != Backend::cpu);
  const auto expect_note = [&](const Options& options, const std::string& sharing) {
    EXPECT_NEAR(centre_of(options), 1, 0.01);
    EXPECT_EQ(note, shares ? sharing : "");
  };
  Options options = bench();
  expect_note(options, is_half ? "mirrored, opposed" : "opposed");
  options.orbit.offset_v = 1.3;
  expect_note(options, "opposed");
  options.degrees = spread(61, 360);
  expect_note(options, "");
  options.orbit.offset_v = 0;
  expect_note(options, "mirrored");
}

TEST(FdkKnobs, ThreadsFollowTheRaysOnlyWhereFetchesAreShared) {
  using backproject::Sharing;
  const auto chosen = [](Sharing sharing, const std::string& order) {
    const backproject::Setup setup{.design = backproject::Design::batched,
                                   .volume = {8, 8, 8},
                                   .upright = true,
                                   .sharing = sharing};
    const Settings knobs = with_order_chosen(setup, {{"block", "8x16"}, {"thread-order", order}});
    return knobs.text("thread-order") + " " + knobs.text("block");
  };
  EXPECT_EQ(chosen(Sharing::opposed, "auto"), "rays 8x16");
  EXPECT_EQ(chosen(Sharing::none, "auto"), "x 32x4");
  EXPECT_EQ(chosen(Sharing::none, "rays"), "rays 8x16");
}

TEST(FdkPlan, FiltersRowsOfUpTo2048PixelsAtOnce) {
  const auto plan_for = [](std::int64_t columns) {
    Options options = bench();
    options.detector.x = columns;
    return make_plan(options, {.bytes = Capacity::kAny, .may_fuse_filter = true});
  };
  EXPECT_TRUE(plan_for(2048).fuses_filter);
  EXPECT_FALSE(plan_for(2049).fuses_filter);
  EXPECT_EQ(plan_for(129).fft.length, 512);
}

TEST_P(EveryFdk, FindsABallsDensityWithAnyVoxel) {
  Options options = bench();
  for (const Vec3d voxel_mm : {Vec3d{2, 2, 2}, Vec3d{0.01, 0.01, 0.01}, Vec3d{0.3, 5, 1.1}}) {
    options.grid.voxel_mm = voxel_mm;
    EXPECT_NEAR(centre_of(options), 1, 0.01) << voxel_mm.y;
  }
}

TEST_P(EveryFdk, FindsItWithAnyOffsetThatKeepsItOnTheDetector) {
  Options options = bench();
  for (const auto& [u, v] : {std::pair{0.3, 0.0}, {-18.5, 0.0}, {0.0, 10.0}, {7.0, -9.3}}) {
    options.orbit.offset_u = u;
    options.orbit.offset_v = v;
    EXPECT_NEAR(centre_of(options), 1, 0.01) << u << ", " << v;
  }
}

TEST_P(EveryFdk, FindsItFromADetectorThatSeesLittleMoreThanHalf) {
  Options options = bench();
  options.detector.x = 32;
  for (const double offset_mm : {-10.3, 10.3}) {
    options.orbit.offset_u = offset_mm;
    expect_uniform(options, kBall.project(options.scan()), 7, 0.02);
  }
}

TEST_P(EveryFdk, FindsARodThatIsWiderAndTallerThanTheDetector) {
  Options options = bench();
  options.detector = {44, 36};
  const std::vector<float> scan = ct::project_rod(options.scan(), 18);
  options.beyond_sides = ct::find_shadow(options.scan(), scan).beyond_sides;
  options.overhang_rows = ct::overhang_of(options.scan());
  EXPECT_NEAR(options.beyond_sides.radius_mm, 18, 0.1);
  options.grid.voxel_mm = {1.1, 1.1, 2.2};  // The outer slices are at the cone's edge.
  expect_uniform(options, scan, 10, 0.01);
}

TEST_P(EveryFdk, FindsItInAParallelBeam) {
  Options options = bench();
  options.orbit = {.pixel_u = 0.5, .pixel_v = 0.5, .beam = ct::Beam::parallel};
  for (const double arc : {180, 360}) {
    options.degrees = spread(60, arc);
    expect_uniform(options, kBall.project(options.scan()), 7, 0.01);
  }
}

TEST_P(EveryFdk, FindsItFromCalibratedViews) {
  Options options = bench();
  options.calibrated_views = options.scan().views;
  for (ct::View& view : options.calibrated_views) {
    const ct::View upright = view;
    view.source = view.source + 1.5 * view.u + Vec3d{0, 0, 3};
    view.u = 0.9994 * upright.u + 0.035 * upright.v + 0.001 * upright.source;  // rolled and turned
    view.v = 0.9994 * upright.v - 0.035 * upright.u;
  }
  expect_uniform(options, kBall.project(options.scan()), 7, 0.02);
}

TEST_P(EveryFdk, FindsItWithEveryFilterAndInterpolation) {
  Options options = bench();
  options.interpolation = Interpolation::nearest;
  for (const Filter filter : {Filter::ram_lak, Filter::shepp_logan, Filter::hann}) {
    options.filter = filter;
    EXPECT_NEAR(centre_of(options), 1, 0.01);
  }
}

TEST_P(EveryFdk, PutsABallWhereItIs) {
  const Ball ball{.centre_mm = {6, -4, 4}, .radius_mm = 4.5};
  Options options = bench();
  for (const double sign : {1, -1}) {  // Also with the detector turned upside down.
    options.orbit.pixel_u = options.orbit.pixel_v = sign;
    const std::vector<float> volume = reconstruct(options, ball);
    const auto density_at = [&](Vec3d mm) { return Ball{mm, 2.5}.mean_of(options.grid, volume); };
    EXPECT_NEAR(density_at({6, -4, 4}), 1, 0.03);
    for (const Vec3d mirrored :
         {Vec3d{-6, -4, 4}, Vec3d{6, 4, 4}, Vec3d{6, -4, -4}, Vec3d{-4, 6, 4}}) {
      EXPECT_NEAR(density_at(mirrored), 0, 0.03);
    }
  }
}

TEST_P(EveryFdk, TreatsTwelveViewsAsAFullScan) {
  Options options = bench();
  options.degrees = spread(12, 360);
  EXPECT_FALSE(Coverage(options.degrees).is_short());
  EXPECT_NEAR(centre_of(options), 1, 0.01);
}

TEST_P(EveryFdk, BridgesAFewMissingViews) {
  const Ball ball{.centre_mm = {3, -2, 4}, .radius_mm = 7};
  Options options = bench();
  options.degrees = spread(240, 360);
  const std::vector<float> complete = reconstruct(options, ball);
  options.degrees.erase(options.degrees.begin() + 100, options.degrees.begin() + 102);
  const std::vector<float> bridged = reconstruct(options, ball);
  double squares = 0;
  for (std::size_t i = 0; i < complete.size(); ++i)
    squares += std::pow(bridged[i] - complete[i], 2);
  // With Parker's weights it would be 0.01.
  EXPECT_LT(std::sqrt(squares / static_cast<double>(complete.size())), 0.003);
}

TEST_P(EveryFdk, CountsARepeatedViewOnce) {
  Options options = bench();
  const std::vector<float> once = reconstruct(options);
  options.degrees.push_back(360);
  expect_same(reconstruct(options), once);
}

TEST_P(EveryFdk, ShadesNoSideOfAShortScanWithAnOffset) {
  Options options = bench();
  options.grid.size.z = 1;
  options.detector = {60, 1};
  options.orbit.offset_u = 3;
  for (const double arc : {200, -200}) {
    options.degrees = spread(200, arc, 300);
    const std::vector<float> volume = reconstruct(options);
    for (const Vec3d side : {Vec3d{6, 0, 0}, Vec3d{-6, 0, 0}, Vec3d{0, 6, 0}, Vec3d{0, -6, 0}}) {
      EXPECT_NEAR((Ball{side, 2.1}.mean_of(options.grid, volume)), 1, 0.005) << arc;
    }
  }
}

// The lines that it lacks cost some 4 %. Parker's formula, taken as it stands, would leave nothing.
TEST_P(EveryFdk, StillMakesAnImageOfHalfATurn) {
  Options options = bench();
  options.degrees = spread(90, 180);
  EXPECT_NEAR(centre_of(options), 1, 0.05);
}

TEST_P(EveryFdk, GivesTheSameInSlabs) {
  Options options = bench();
  options.grid = {.size = {40, 40, 75}, .voxel_mm = {0.6, 0.6, 0.3}};
  options.degrees = spread(20, 360);
  options.orbit.offset_v = 1.3;
  const Ball ball{.centre_mm = {1, 2, 3}, .radius_mm = 7};
  const std::vector<float> whole = reconstruct(options, ball);

  device().limit_memory(300'000);
  expect_same(reconstruct(options, ball), whole);
  EXPECT_THAT(note, HasSubstr("slabs"));
  EXPECT_LE(device().peak_memory(), 300'000);
}

TEST_P(EveryFdk, TakesMoreSlicesThanATextureHasLayers) {
  Options options = bench();
  options.grid = {.size = {1, 1, 2101}, .voxel_mm = {1, 1, 0.001}};
  options.degrees = spread(3, 360);
  EXPECT_THAT(reconstruct(options), testing::Each(testing::FloatNear(1, 0.01)));
}

TEST_P(EveryFdk, ServesValuesOfAnySize) {
  const Options options = bench();
  for (const float scale : {1e-12F, 1e12F}) {
    std::vector<float> scan = kBall.project(options.scan());
    for (float& value : scan) value *= scale;
    EXPECT_NEAR(reconstruct(options, scan)[options.grid.size.count() / 2] / scale, 1, 0.01);
  }
}

TEST_P(EveryFdk, RefusesWhatDoesNotFitItsProblem) {
  const auto fdk = make(bench());
  StageClock clock(device());
  std::vector<float> values(13 * 13);
  EXPECT_THAT(error_of([&] { fdk->reconstruct(0, values, clock); }), HasSubstr("no scan"));
  EXPECT_THAT(error_of([&] { fdk->load(values); }), HasSubstr("not 60 views of 80x64"));

  device().limit_memory(device().peak_memory() + 2000);
  EXPECT_THAT(error_of([&] { make(bench()); }), HasSubstr("`memory-limit`"));
}

TEST(FdkReference, FindsABallsDensity) {
  const Options options = bench();
  const std::vector<std::int64_t> voxels{options.grid.size.count() / 2};
  const auto bounds = reference_voxels(options, kBall.project(options.scan()), voxels);
  EXPECT_NEAR(bounds[0].low, 1, 0.01);
  EXPECT_EQ(bounds[0].low, bounds[0].high);
}

// The ramp is |f|. Shepp and Logan multiply it by sinc f, and Hann by cos² πf.
TEST(FdkFilter, HasTheTextbookSpectra) {
  using std::numbers::pi;
  Options options{.detector = {512, 1}, .orbit = {1, 1, 1, 1}, .degrees = {0}};
  const auto response = [&](Filter filter, double frequency) {
    options.filter = filter;
    return 1024 * Tables(options, 1024).response[std::llround(1024 * frequency)];
  };
  for (const double f : {0.125, 0.25, 0.375}) {
    EXPECT_NEAR(response(Filter::ram_lak, f), f, 1e-4);
    EXPECT_NEAR(response(Filter::shepp_logan, f), std::sin(pi * f) / pi, 1e-4);
    EXPECT_NEAR(response(Filter::hann, f), f * std::pow(std::cos(pi * f), 2), 1e-4);
  }
}

TEST(FdkCoverage, WeighsEachViewByItsGapInAnyOrder) {
  const Coverage coverage({90, -60, 0, 180, 720});
  const std::array degrees{90.0, 90.0, 37.5, 105.0, 37.5};
  for (std::int64_t view = 0; view < 5; ++view) {
    EXPECT_NEAR(coverage.weight(view, 0), degrees.at(view) / 2 * std::numbers::pi / 180, 1e-9);
  }
}

}  // namespace
}  // namespace triptych::fdk
