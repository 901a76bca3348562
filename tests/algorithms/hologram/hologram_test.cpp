// Every variant against optics, and against figures that were worked out apart from this code.
#include "algorithms/hologram/hologram.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "algorithms/hologram/problem/focus.hpp"
#include "algorithms/hologram/problem/traps.hpp"
#include "algorithms/random.hpp"
#include "backends/gl/texture.hpp"
#include "tests/support/every_variant.hpp"

namespace triptych::hologram {
namespace {

using std::numbers::pi;

class EverySolver : public EveryVariant<Solver> {
 protected:
  std::vector<float> phases_of(const Optics& optics, const Traps& traps, const Recipe& recipe,
                               std::uint64_t seed = 1) {
    const auto solver = make({optics, std::ssize(traps)});
    StageClock clock(device());
    solver->solve(traps, random_drives(traps, seed), recipe, clock);
    std::vector<float> phases(optics.slm.count());
    solver->read(phases, clock);
    return phases;
  }

  // A lattice of 10x10, over eight seeds.
  Merit mean_merit(const Optics& optics, const Recipe& recipe) {
    const Traps traps = lattice({10, 10}, 3);
    Merit mean;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
      const Merit merit = merit_of(optics, traps, phases_of(optics, traps, recipe, seed));
      mean = {mean.efficiency + merit.efficiency / 8, mean.uniformity + merit.uniformity / 8};
    }
    return mean;
  }

  bool is_on_a_gpu() { return GetParam().backend != Backend::cpu && !device().info().software; }
};

const Optics& small() {
  static const Optics optics{.slm = {120, 90}};
  return optics;
}

testing::Matcher<double> between(double low, double high) {
  return AllOf(testing::Ge(low), testing::Le(high));
}

TEST_P(EverySolver, OneTrapTakesAPrismAndALens) {
  const Trap trap{.x = 11.3, .y = -4.7, .z = 25};
  const std::vector<float> phases = phases_of(small(), {trap}, {.iterations = 2});
  const auto delta = [&](int pixel) {
    const int row = pixel / 120;
    const double x = (pixel % 120 - 59.5) * 19;
    const double y = (row - 44.5) * 19;
    return 2 * pi * (x * trap.x + y * trap.y) / (0.532 * 5200) +
           pi * trap.z * (x * x + y * y) / (0.532 * 5200 * 5200);
  };
  for (int pixel = 0; pixel < std::ssize(phases); ++pixel) {
    const double miss = phases[pixel] - phases[0] - (delta(pixel) - delta(0));
    ASSERT_NEAR(std::remainder(miss, 2 * pi), 0, GetParam().tolerance) << pixel;
    ASSERT_TRUE(phases[pixel] >= 0 && phases[pixel] < 2 * pi) << phases[pixel];
  }
  EXPECT_NEAR(merit_of(small(), {trap}, phases).efficiency, 1, 1e-5);
}

// The figures are for 768². A quarter of the side keeps them within reach of a CPU, and the spots
// still lie four widths apart.
TEST_P(EverySolver, ALatticeComesOutAsExpected) {
  if (!is_on_a_gpu() && GetParam().name != "tuned") GTEST_SKIP() << "this would take minutes";
  const Optics optics{.slm = is_on_a_gpu() || GetParam().backend == Backend::cpu
                                 ? Extent{768, 768}
                                 : Extent{192, 192}};
  const auto expect = [&](const Recipe& recipe, double efficiency, double least, double most) {
    const Merit merit = mean_merit(optics, recipe);
    EXPECT_NEAR(merit.efficiency, efficiency, 0.01) << recipe.iterations;
    EXPECT_THAT(merit.uniformity, between(least, most)) << recipe.iterations;
    RecordProperty(std::to_string(recipe.iterations) + "_" + std::to_string(recipe.fix_phase_after),
                   std::to_string(merit.efficiency) + " " + std::to_string(merit.uniformity));
  };
  expect({}, 0.850, 0.09, 0.32);
  expect({1}, 0.846, 0.19, 0.40);
  expect({5}, 0.890, 0.74, 0.84);
  expect({30}, 0.923, 0.956, 0.984);
  expect({30, 12}, 0.910, 0.999, 1);
}

// A binary grating sends (2 / π)² of the light into each first order.
TEST_P(EverySolver, TwoTrapsStayUniform) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const Traps pair = scattered(small(), 2, seed);
    const Merit merit = merit_of(small(), pair, phases_of(small(), pair, {30}, seed));
    EXPECT_GE(merit.uniformity, 0.99) << seed;
    EXPECT_NEAR(merit.efficiency, 8 / pi / pi, 0.01) << seed;
  }
}

TEST_P(EverySolver, PowersOfFourToOneComeOut) {
  for (const int count : {2, 3, 6, 40}) {
    Traps traps = scattered(small(), count, 3);
    traps.front().power = 4;
    const std::vector<double> shares = intensities(small(), traps, phases_of(small(), traps, {30}));
    for (int m = 1; m < count; ++m) EXPECT_NEAR(shares.front() / shares[m], 4, 0.08) << count;
  }
}

TEST_P(EverySolver, TheCorrectionIsAddedOnce) {
  Optics corrected = small();
  corrected.correction = std::make_shared<Array>(random_array({.shape = {90, 120}}, 5));
  for (const int count : {5, 40}) {
    const Traps traps = scattered(small(), count, 1);
    const std::vector<float> plain = phases_of(small(), traps, {3});
    const std::vector<float> phases = phases_of(corrected, traps, {3});
    for (int pixel = 0; pixel < std::ssize(phases); ++pixel) {
      const double added = phases[pixel] - plain[pixel];
      ASSERT_NEAR(std::remainder(added - corrected.correction_at(pixel), 2 * pi), 0, 1e-5);
    }
  }
}

TEST_P(EverySolver, TrapsAreUniformUnderTheBeamThatIsGiven) {
  Array beam({.shape = {90, 120}});
  for (int pixel = 0; pixel < 90 * 120; ++pixel) beam.values()[pixel] = pixel % 120 < 25 ? 1 : 0.1F;
  Optics lit = small();
  lit.beam = std::make_shared<Array>(std::move(beam));
  const Traps traps = scattered(small(), 12, 1);
  EXPECT_GT(merit_of(lit, traps, phases_of(lit, traps, {30, 10})).uniformity, 0.99);
  EXPECT_LT(merit_of(lit, traps, phases_of(small(), traps, {30, 10})).uniformity, 0.95);
}

TEST_P(EverySolver, TakesFewerTrapsThanBefore) {
  const auto solver = make({small(), 50});
  StageClock clock(device());
  std::vector<float> phases(small().slm.count());
  for (const int count : {50, 3, 19}) {
    const Traps traps = scattered(small(), count, 2);
    solver->solve(traps, random_drives(traps, 1), {20, 5}, clock);
    solver->read(phases, clock);
    EXPECT_GT(merit_of(small(), traps, phases).uniformity, 0.98) << count;
  }
  const Traps too_many = scattered(small(), 51, 1);
  EXPECT_THAT(error_of([&] { solver->solve(too_many, random_drives(too_many, 1), {}, clock); }),
              HasSubstr("from 1 to 50 traps"));
}

TEST_P(EverySolver, ShowsItsHologramInATexture) {
  DevicePool others;
  if (GetParam().backend != Backend::gl && !others.has(Backend::gl)) GTEST_SKIP() << "no OpenGL";
  auto& screen = dynamic_cast<gl::Device&>(
      GetParam().backend == Backend::gl ? device() : others.get(Backend::gl));
  gl::Texture texture(screen, gl::Texture::Shape::layers, small().slm, 1, "the screen");
  const auto solver = make({small(), 5});
  StageClock clock(device());
  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    const Traps traps = scattered(small(), 5, seed);
    solver->solve(traps, random_drives(traps, seed), {1}, clock);
    const bool one_gpu = is_on_a_gpu() && screen.info().uuid == device().info().uuid;
    EXPECT_EQ(solver->show(texture), GetParam().backend == Backend::gl || one_gpu);

    std::vector<float> phases(small().slm.count());
    std::vector<float> shown(phases.size());
    solver->read(phases, clock);
    texture.download(shown);
    EXPECT_EQ(shown, phases);
  }
}

INSTANTIATE_TEST_SUITE_P(, EverySolver, EverySolver::all(), EverySolver::name_of);

TEST(FocalPlane, ShowsATrapWhereItIs) {
  const Optics optics{.slm = {300, 260}};
  const double pixel_um = optics.field() / kFocalPlaneSide;
  std::vector<float> phases;
  for (int pixel = 0; pixel < 300 * 260; ++pixel) {
    const double turns = optics.turns(70 * pixel_um, 0, pixel % 300, 300) +
                         optics.turns(-31 * pixel_um, 0, pixel / 300, 260);
    phases.push_back(static_cast<float>(2 * pi * turns));
  }
  const std::vector<float> picture = values_of(focal_plane(optics, phases));
  EXPECT_EQ(std::ranges::max_element(picture) - picture.begin(), (256 - 31) * 512 + 256 + 70);
  EXPECT_NEAR(std::reduce(picture.begin(), picture.end(), 0.0), 1, 1e-5);
}

TEST(WarmStart, KeepsTheDrivesOfTrapsThatStay) {
  const Traps before{{0, 0}, {10, 0}, {20, 0}};
  const Drives drives{{1, 0}, {0, 1}, {-1, 0}};
  const Drives after_removal = carry_over(before, drives, {{0, 1}, {20, 1}}, 1);
  EXPECT_NEAR(after_removal[0].re, 1, 1e-6);
  EXPECT_NEAR(after_removal[1].re, -1, 1e-6);

  EXPECT_NEAR(carry_over(before, drives, {{20, 0}, {10, 0}, {0, 0}}, 1)[0].re, -1, 1e-6);

  const Traps more{{11, 0}, {0, 0}, {10, 0}, {20, 0}};
  const Drives after_adding = carry_over(before, drives, more, 1);
  EXPECT_EQ(after_adding[0].re, random_drives(more, 1)[0].re);
  EXPECT_NEAR(after_adding[2].im, 1, 1e-6);
}

}  // namespace
}  // namespace triptych::hologram
