// The filters, and the arithmetic at one pixel.
#include <numbers>

#include "algorithms/morphon/filters.hpp"
#include "algorithms/morphon/pixel.hpp"
#include "algorithms/morphon/problem/quality.hpp"
#include "tests/support/support.hpp"

namespace triptych::morphon {
namespace {

using std::numbers::pi;

// At the origin.
std::complex<double> response(const Quadrature& filter, const std::function<double(Vec3d)>& image) {
  std::complex<double> sum;
  for (int tap = 0; tap < std::ssize(filter.taps); ++tap) {
    sum += filter.taps[tap] * image(-1.0 * filter.offsets[tap]);
  }
  return sum;
}

TEST(MorphonFilters, HaveTheirKnownTaps) {
  const Quadrature& along_x = quadrature_filters(Method::slides, 2).front();
  EXPECT_LT(std::abs(along_x.taps.at(40) - 0.10296), 1e-5);
  EXPECT_LT(std::abs(along_x.taps.at(41) - std::complex(0.00836, 0.08398)), 1e-5);
  // As NumPy gives them.
  const Quadrature& gabor = quadrature_filters(Method::compact, 3).front();
  EXPECT_LT(std::abs(gabor.taps.at(62) - 0.14680), 1e-5);
  EXPECT_LT(std::abs(gabor.taps.at(63) - std::complex(-0.02763, 0.04399)), 1e-5);
}

TEST(MorphonFilters, SeeNoRampAndMirrorIntoTheirConjugates) {
  for (const Method method : {Method::slides, Method::compact}) {
    for (const int dimensions : {2, 3}) {
      EXPECT_EQ(quadrature_filters(method, dimensions).size(), 2 * dimensions);
      for (const Quadrature& filter : quadrature_filters(method, dimensions)) {
        const auto ramp = [](Vec3d at) { return 5 + dot(at, {1, -2, 3}); };
        EXPECT_LT(std::abs(response(filter, ramp)), 1e-12);
        EXPECT_LT(std::abs(filter.taps[3] - std::conj(filter.taps[filter.taps.size() - 4])), 1e-15);
      }
    }
  }
}

TEST(MorphonFilters, TheSlidesTellAWavesPhase) {
  for (const int dimensions : {2, 3}) {
    for (const Quadrature& filter : quadrature_filters(Method::slides, dimensions)) {
      const auto wave = [&](Vec3d at) {
        return 2 * std::cos(pi / 2 * dot(at, filter.direction) + 0.7);
      };
      // Nine taps let a little of the opposite frequency through.
      EXPECT_LT(std::abs(response(filter, wave) - std::polar(1.0, 0.7)), 0.02);
    }
  }
}

TEST(MorphonFilters, AGaussianReachesThreeSigmas) {
  const std::vector<double> weights = gaussian(1.5);
  ASSERT_EQ(weights.size(), 11);
  EXPECT_NEAR(weights[5], 1 / (1.5 * std::sqrt(2 * pi)), 1e-4);
  EXPECT_NEAR(weights[2] / weights[5], std::exp(-2), 1e-12);
}

TEST(MorphonPixel, AnglesAreThoseOfAtan2) {
  for (int step = -999; step <= 1000; ++step) {
    const auto value = std::polar(1e-3F, static_cast<float>(step * pi / 1000.001));
    ASSERT_NEAR(angle_of({value.real(), value.imag()}), std::arg(std::complex<double>(value)),
                5e-7);
  }
  EXPECT_EQ(angle_of({0, 0}), 0);
}

TEST(MorphonPixel, SolvesTwoEquations) {
  const auto near = [](float value) { return testing::FloatNear(value, 1e-6); };
  // [[4, 1], [1, 3]] · (2, −1) = (7, −1). The slides' determinant would have 10 for its 11.
  EXPECT_THAT(solve(Equations<2>{4, 1, 3, 7, -1}, 0).all, ElementsAre(near(2), near(-1)));
  EXPECT_THAT(solve(Equations<2>{3, 1, 2, 7, -1}, 1).all, ElementsAre(near(2), near(-1)));
  EXPECT_THAT(solve(Equations<2>{1, 2, 4, 1, 1}, 0).all, testing::Each(0));
  EXPECT_NEAR(increment_of<2>({5, 2, 2, 0, 0})[2], 1, 1e-6);  // Its eigenvalues are 6 and 1.
}

TEST(MorphonPixel, SolvesThreeEquations) {
  const auto near = [](float value) { return testing::FloatNear(value, 1e-5); };
  // [[5, 1, 2], [1, 6, −3], [2, −3, 7]] · (1, −2, 3) = (9, −20, 29)
  EXPECT_THAT(solve(Equations<3>{5, 1, 2, 6, -3, 7, 9, -20, 29}, 0).all,
              ElementsAre(near(1), near(-2), near(3)));
  EXPECT_THAT(solve(Equations<3>{3, 1, 2, 4, -3, 5, 9, -20, 29}, 2).all,
              ElementsAre(near(1), near(-2), near(3)));
  EXPECT_THAT(solve(Equations<3>{1, 1, 0, 1, 0, 1, 1, 1, 1}, 0).all, testing::Each(0));
  EXPECT_EQ(increment_of<3>({5, 1, 2, 6, -3, 7, 0, 0, 0})[3], 18);
}

TEST(MorphonQuality, AFieldFoldsWhereItTurnsBack) {
  // x + d(x) runs 0, 1, 2, 0, −1, 5, 6, 7.
  const std::vector<float> field{0, 0, 0, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 0, 0, 0};
  EXPECT_EQ(folded_share({{8, 1}, 2, field.data()}), 0.25);
}

}  // namespace
}  // namespace triptych::morphon
