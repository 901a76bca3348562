// Results that are known without the reference.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/algorithms/raycast/fixture.hpp"

namespace triptych::raycast {
namespace {

TEST_P(EveryCaster, TenVoxelsOfOneMakeTenAtAnyStep) {
  const ct::Grid grid{{10, 10, 10}};
  for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, -1, 0}, Vec3d{0, 0, 1}}) {
    Options options{grid, one_ray(-100.0 * axis, 50.0 * axis)};
    for (const double step : {0.07, 0.25, 0.3, 1.0, 7.0, 25.0}) {
      options.step_voxels = step;
      EXPECT_NEAR(project(options, filled(grid.size, 1))[0], 10, 1e-4) << step;
    }
    options.sampling = Sampling::slices;
    EXPECT_NEAR(project(options, filled(grid.size, 1))[0], 10, 1e-4);
  }
}

// From a source on the y axis, where the rays of the middle row and column have zero components.
double chord_from_the_front(const ct::Segment& ray, double half) {
  const Vec3d along = ray.end - ray.start;
  const double enter = (-half - ray.start.y) / along.y;
  const double leave = std::min(
      {(half - ray.start.y) / along.y, half / std::abs(along.x), half / std::abs(along.z)});
  return std::max(0.0, leave - enter) * ray.length_mm();
}

TEST_P(EveryCaster, RaysWithZeroComponentsLeaveNoDefectLine) {
  const ct::Orbit orbit{.sod = 750, .sdd = 1200, .pixel_u = 0.1, .pixel_v = 0.1};
  Options options{{{16, 16, 16}}, {{251, 251}, {orbit.view_at(0)}}};
  for (const Sampling sampling : kSamplings) {
    options.sampling = sampling;
    expect_rays(options, filled(options.grid.size, 1),
                [](const ct::Segment& ray) { return chord_from_the_front(ray, 8); });
  }
}

TEST_P(EveryCaster, AParallelRayThatMissesIsZero) {
  for (const Sampling sampling : kSamplings) {
    for (const Vec3d beside : {Vec3d{5.01, 0, 0}, Vec3d{0, 0, -1e6}}) {
      const Options options{
          {{10, 10, 10}}, one_ray(beside - Vec3d{0, 100, 0}, beside + Vec3d{0, 100, 0}), sampling};
      EXPECT_THAT(project(options, filled(options.grid.size, 1)), ElementsAre(0));
    }
  }
}

TEST_P(EveryCaster, TheIntegralEndsAtADetectorOrSourceInsideTheVolume) {
  const ct::Grid grid{{10, 10, 10}};
  for (const Sampling sampling : kSamplings) {
    const auto integral = [&](double from_y, double to_y) {
      return project({grid, one_ray({0, from_y, 0}, {0, to_y, 0}), sampling},
                     filled(grid.size, 1))[0];
    };
    EXPECT_NEAR(integral(-100, 2.3), 7.3, 1e-4);
    EXPECT_NEAR(integral(-1.2, 2.3), 3.5, 1e-4);
    EXPECT_EQ(integral(-100, -6), 0);
  }
}

TEST_P(EveryCaster, AMicroscopeIsAsAccurateAsAnyOtherScale) {
  const ct::Orbit orbit{.sod = 6, .sdd = 556, .pixel_u = 0.11, .pixel_v = 0.11};
  Options options{{{32, 32, 32}, {0.002, 0.002, 0.002}}, {{64, 64}, {orbit.view_at(0)}}};
  expect_rays(options, filled(options.grid.size, 1),
              [](const ct::Segment& ray) { return chord_from_the_front(ray, 0.032); });
  options.scan = {{33, 31}, {orbit.view_at(31), orbit.view_at(200)}};
  expect_reference(options, noise(options.grid.size));
}

// Trilinear sampling and the midpoint rule are both exact for it, away from the clamped faces.
TEST_P(EveryCaster, ALinearFieldIntegratesToItsValueAtTheMidpoint) {
  const auto field = [](Vec3d point) { return 30 + dot(point, {0.5, -0.3, 0.9}); };
  const ct::Grid grid{{21, 17, 13}, {1, 1.5, 2}};
  std::vector<float> volume;
  for (int z = -6; z <= 6; ++z) {
    for (int y = -8; y <= 8; ++y) {
      for (int x = -10; x <= 10; ++x) {
        volume.push_back(
            static_cast<float>(field(Vec3<int>{x, y, z}.as<double>() * grid.voxel_mm)));
      }
    }
  }
  const ct::View view{{-7, -9, 3}, {5, 8, -2}, {0.5, -0.2, 0.1}, {0.1, 0.1, 0.9}};
  expect_rays({grid, {{9, 7}, {view}}}, volume,
              [&](const ct::Segment& ray) { return field(ray.at(0.5)) * ray.length_mm(); });
}

TEST_P(EveryCaster, AVoxelAppearsWhereTheAxesSay) {
  // At 90° the source is on +x and u is +y. The voxel at (0, 3, -2) is magnified twice, to
  // u = 6 and v = -4, which the offsets make 4 and -3 from the detector's centre.
  const ct::Orbit orbit{
      .sod = 100, .sdd = 200, .pixel_u = 1, .pixel_v = 1, .offset_u = 2, .offset_v = -1};
  const Options options{{{9, 9, 9}}, {{21, 21}, {orbit.view_at(90)}}};
  std::vector<float> volume = filled(options.grid.size, 0);
  volume[((4 - 2) * 9 + (4 + 3)) * 9 + 4] = 1;
  const std::vector<float> image = project(options, volume);
  const auto brightest = std::ranges::max_element(image);
  EXPECT_EQ(brightest - image.begin(), (10 - 3) * 21 + (10 + 4));
  EXPECT_NEAR(*brightest, 1, 0.03);
}

// At 45°, the chords of a square of side 16 fall from its diagonal by twice their distance from it.
TEST_P(EveryCaster, AParallelBeamMagnifiesNothing) {
  const ct::Orbit orbit{.pixel_u = 0.5, .pixel_v = 5, .offset_u = 1, .beam = ct::Beam::parallel};
  Options options{{{16, 16, 16}}, {{61, 3}, {orbit.view_at(45)}}};
  for (const Sampling sampling : kSamplings) {
    options.sampling = sampling;
    const std::vector<float> image = project(options, filled(options.grid.size, 1));
    for (int pixel = 0; pixel < 3 * 61; ++pixel) {
      const double from_diagonal = std::abs(0.5 * (pixel % 61 - 30) + 1);
      EXPECT_NEAR(image[pixel], std::max(16 * std::numbers::sqrt2 - 2 * from_diagonal, 0.0), 1e-3);
    }
  }
}

TEST_P(EveryCaster, AVeryLongRayLosesNoSamples) {
  const Options options{
      {{1500, 2, 2}}, one_ray({-2000, 0, 0}, {2000, 0, 0}), Sampling::steps, 0.01};
  EXPECT_NEAR(project(options, filled(options.grid.size, 0.75))[0], 1125, 0.01);
}

}  // namespace
}  // namespace triptych::raycast
