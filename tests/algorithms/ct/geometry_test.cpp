#include "algorithms/ct/phantom.hpp"
#include "algorithms/ct/scan_settings.hpp"
#include "tests/support/support.hpp"

namespace triptych::ct {
namespace {

std::vector<double> parts(Vec3d vector) {
  return {vector.x, vector.y, vector.z};
}

Geometry resolve(const Settings& typed, const Inputs& files = {}, const Layout* volume = nullptr) {
  return resolve_geometry(parse_settings(geometry_parameters(), typed), files, volume);
}

Inputs table(const std::string& name, const Layout& layout, const std::vector<double>& values) {
  return {.tables = {{name, std::make_shared<NumberTable>(NumberTable{layout.shape, values})}}};
}

TEST(Orbit, FollowsAstrasAxesExactlyAtRightAngles) {
  const View view =
      Orbit{.sod = 100, .sdd = 150, .pixel_u = 2, .pixel_v = 3, .offset_u = 7, .offset_v = 5}
          .view_at(90);
  EXPECT_THAT(parts(view.source), ElementsAre(100, 0, 0));
  EXPECT_THAT(parts(view.centre), ElementsAre(-50, 7, 5));
  EXPECT_THAT(parts(view.u), ElementsAre(0, 2, 0));
  EXPECT_THAT(parts(view.v), ElementsAre(0, 0, 3));
}

TEST(Geometry, OnlyAnEvenNumberOfViewsAroundAWholeCircleHasOppositeHalves) {
  const auto is_opposed = [](const Settings& typed) {
    const Geometry geometry = resolve(typed);
    return has_opposite_halves(geometry.scan, geometry.grid);
  };
  EXPECT_TRUE(is_opposed({{"projections", "414"}, {"offset-u", "3"}}));
  EXPECT_FALSE(is_opposed({{"projections", "413"}}));
  EXPECT_FALSE(is_opposed({{"projections", "1"}}));
  EXPECT_FALSE(is_opposed({{"projections", "414"}, {"arc", "359.99"}}));
}

TEST(Geometry, EveryNearRayHitsTheCubeAndOuterFarOnesMiss) {
  const auto count_misses = [](const std::string& view) {
    const Geometry geometry = resolve({{"size", "512"}, {"detector", "32"}, {"view", view}});
    int misses = 0;
    for (std::int64_t ray = 0; ray < geometry.scan.ray_count(); ++ray) {
      if (clip(geometry.scan.ray(ray), geometry.grid).span() == 0) ++misses;
    }
    return misses;
  };
  EXPECT_EQ(count_misses("near"), 0);
  EXPECT_GT(count_misses("far"), 32 * 32 * 16 / 10);
  EXPECT_EQ(resolve({{"size", "512"}, {"detector", "1000"}}).settings.text("pixel"), "0.369");
}

TEST(Geometry, TakesTheVoxelFromTheFileUnlessGiven) {
  const Layout volume{.shape = {4, 3, 2}, .spacing = {5, 2, 1}};
  EXPECT_THAT(parts(resolve({}, {}, &volume).grid.voxel_mm), ElementsAre(1, 2, 5));
  EXPECT_EQ(resolve({}, {}, &volume).grid.size, (Extent{2, 3, 4}));
  EXPECT_THAT(parts(resolve({{"voxel", "3"}}, {}, &volume).grid.voxel_mm), ElementsAre(3, 3, 3));
  EXPECT_THAT(error_of([&] { resolve({{"size", "8"}}, {}, &volume); }), HasSubstr("is 2x3x4"));
}

TEST(Geometry, RefusesSettingsThatContradictEachOther) {
  const Inputs angles = table("angles", {.shape = {2}}, {0, 90});
  EXPECT_THAT(error_of([&] { resolve({{"angles", "a"}, {"projections", "5"}}, angles); }),
              HasSubstr("`angles` leaves nothing for `projections`"));
  EXPECT_THAT(error_of([] { resolve({{"pixel", "1"}, {"view", "far"}}); }), HasSubstr("`view`"));
}

TEST(Geometry, NeedsTheUnitOfAnglesThatLookLikeRadians) {
  const Inputs radians = table("angles", {.shape = {4}}, {0, 1.57, 3.14, 4.71});
  EXPECT_THAT(error_of([&] { resolve({{"angles", "a"}}, radians); }), HasSubstr("radians"));
  const auto second_angle = [&](const std::string& unit) {
    return degrees_of(resolve({{"angles", "a"}, {"angle-unit", unit}}, radians).scan.views[1]);
  };
  EXPECT_NEAR(second_angle("rad"), 90, 0.1);
  EXPECT_NEAR(second_angle("deg"), 1.57, 1e-9);
}

TEST(Geometry, RefusesVectorsThatDescribeNoDetector) {
  const Inputs flat = table("vectors", {.shape = {1, 12}}, {0, -9, 0, 0, 9, 0, 1, 0, 0, 2, 0, 0});
  EXPECT_THAT(error_of([&] { resolve({{"vectors", "v"}}, flat); }), HasSubstr("in view 1"));
  const Inputs few = table("vectors", {.shape = {3}}, {1, 2, 3});
  EXPECT_THAT(error_of([&] { resolve({{"vectors", "v"}}, few); }), HasSubstr("12 numbers"));
}

TEST(Phantom, IntegratesAlongItsAxisToTheSumOfItsChords) {
  const Grid grid{{100, 100, 100}, {0.02, 0.02, 0.02}};
  const double texture = 0.01 * 2;
  const double skull_and_brain =
      2 * 0.81 - 0.8 * 2 * 0.78 * std::sqrt(1 - std::pow(0.0184 / 0.874, 2));
  EXPECT_NEAR(phantom_integral(grid, {{0, 0, -5}, {0, 0, 5}}), skull_and_brain + texture, 1e-12);
}

TEST(Phantom, HasNoZerosAndDependsOnItsSeed) {
  const Grid grid{{9, 9, 9}};
  const std::vector<float> first = values_of(make_phantom(grid, 1));
  EXPECT_THAT(first, testing::Each(testing::Ne(0)));
  EXPECT_NEAR(first[first.size() / 2], 0.21, 0.01);
  EXPECT_EQ(first, values_of(make_phantom(grid, 1)));
  EXPECT_NE(first, values_of(make_phantom(grid, 2)));
}

}  // namespace
}  // namespace triptych::ct
