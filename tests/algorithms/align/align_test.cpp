// Every variant, on images whose poses are known. Nothing here uses the algorithm's own geometry.
#include <complex>
#include <numbers>

#include "algorithms/align/align.hpp"
#include "harness/measure/local_executor.hpp"
#include "harness/measure/measure.hpp"
#include "tests/support/every_variant.hpp"

namespace triptych::align {
namespace {

using Place = std::complex<double>;  // x + iy, from the centre pixel
using Scene = std::function<double(Place)>;
using Images = std::vector<float>;

// Three unequal spots, and so no symmetry. Each `kind` has them elsewhere.
Scene spots(int kind) {
  return [kind](Place at) {
    const auto spot = [&](Place middle, double width) {
      return std::exp(-std::norm(at - middle) / width);
    };
    return spot({6, 0}, 9) + 0.8 * spot(std::polar(4.0 + kind, 1.2 + 0.5 * kind), 6) -
           0.6 * spot(std::polar(8.0 - kind, 4.1), 12);
  };
}

void draw(const Scene& scene, const Extent& size, Images& images) {
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const int across = x - static_cast<int>(size.x / 2);
      const int down = y - static_cast<int>(size.y / 2);
      images.push_back(static_cast<float>(scene(Place(across, down))));
    }
  }
}

Place rotation(double degrees) {
  return std::polar(1.0, degrees * std::numbers::pi / 180);
}

Scene moved(const Scene& scene, double degrees, Place centre, bool mirror) {
  return [=](Place at) {
    const Place back = (at - centre) * rotation(degrees);
    return scene(mirror ? std::conj(back) : back);
  };
}

// aligned(x, y) = particle(X cos a − Y sin a, X sin a + Y cos a), as the manual has it.
double largest_miss(const Scene& particle, const Pose& pose, const Scene& reference) {
  double largest = 0;
  for (int y = -12; y <= 12; ++y) {
    for (int x = -12; x <= 12; ++x) {
      const Place shifted((pose.mirror ? -x : x) - pose.shift.x, y - pose.shift.y);
      const double aligned = particle(shifted * rotation(pose.angle));
      largest = std::max(largest, std::abs(aligned - reference(Place(x, y))));
    }
  }
  return largest;
}

class Alignment : public EveryVariant<Aligner> {
 protected:
  std::vector<Match> match(const std::vector<Scene>& particles,
                           const std::vector<Scene>& references) {
    Images particle_images;
    Images reference_images;
    for (const Scene& scene : particles) draw(scene, search.image, particle_images);
    for (const Scene& scene : references) draw(scene, search.image, reference_images);
    const auto aligner = make({search, static_cast<int>(references.size())});
    StageClock clock(device());
    aligner->set_references(reference_images, clock);
    return aligner->match(particle_images, clock);
  }

  Search search{.image = {36, 36}, .shifts = 5, .rings = 14, .ring_samples = 128};
};

TEST_P(Alignment, TheReportedPoseLaysTheParticleOnItsReference) {
  const std::vector<Scene> references{spots(0), spots(1), spots(2)};
  const std::vector<Scene> particles{
      moved(spots(1), 0, {0, 0}, false),          moved(spots(2), 33.3, {2, -1}, false),
      moved(spots(0), 251, {-2, 2}, true),        moved(spots(1), 180, {1, 0}, true),
      moved(spots(2), 359.6, {0.3, -0.6}, false), moved(spots(0), 97, {-1.4, 0.25}, true)};
  const std::vector<int> truths{1, 2, 0, 1, 2, 0};
  for (const Extent size : {Extent{36, 36}, Extent{35, 35}, Extent{39, 34}}) {
    search.image = size;
    search.ring_samples = size.x == 39 ? 125 : 128;
    const std::vector<Match> matches = match(particles, references);
    for (std::size_t i = 0; i < particles.size(); ++i) {
      SCOPED_TRACE(to_string(size) + ", particle " + std::to_string(i));
      ASSERT_EQ(matches[i].reference, truths[i]);
      // Between the grid's points, a slight turn makes up for part of the shift.
      EXPECT_LT(largest_miss(particles[i], matches[i].pose, references[truths[i]]),
                i < 4 ? 0.02 : 0.1);
    }
  }
}

TEST_P(Alignment, TheScoreIsACorrelationCoefficientAtAnyBrightnessAndContrast) {
  const auto scaled = [](double gain, double offset) -> Scene {
    return [=](Place at) { return gain * spots(0)(at) + offset; };
  };
  for (const Match& found :
       match({scaled(1, 0), scaled(1e-25, 0), scaled(1e25, 0), scaled(100, 3e4)},
             {spots(1), spots(0)})) {
    EXPECT_EQ(found.reference, 1);
    EXPECT_NEAR(found.score, 1, GetParam().tolerance);
  }
}

TEST_P(Alignment, ANegativeImageDoesNotWin) {
  const Scene negative = [](Place at) { return -spots(0)(at); };
  const Scene alike = [](Place at) { return spots(0)(at) + 0.3 * spots(2)(at); };
  EXPECT_EQ(match({spots(0)}, {negative, alike}).front().reference, 1);
}

TEST_P(Alignment, TiesGoToTheLowestIndex) {
  std::vector<Scene> references(40, spots(0));
  references[0] = spots(2);
  EXPECT_EQ(match({spots(0)}, references).front().reference, 1);
}

TEST_P(Alignment, TiesGoToTheStraightMatch) {
  if (GetParam().tolerance > kTolerance) GTEST_SKIP() << "float16 rounds by more than the margin";
  const Match found = match({spots(0)}, {moved(spots(0), 0, {0, 0}, true), spots(0)}).front();
  EXPECT_EQ(found.reference, 1);
  EXPECT_FALSE(found.pose.mirror);
}

TEST_P(Alignment, WithoutTheMirrorNoMatchIsMirrored) {
  search.mirror = false;
  const Match found = match({moved(spots(0), 40, {1, 1}, true)}, {spots(0)}).front();
  EXPECT_FALSE(found.pose.mirror);
  EXPECT_THAT(found.score, AllOf(testing::Gt(0), testing::Lt(0.95)));
}

TEST_P(Alignment, ABlankParticleScoresZeroAndKeepsItsPlace) {
  for (const Match& found :
       match({[](Place) { return 0; }, [](Place) { return 7.3; }}, {spots(0)})) {
    EXPECT_THAT((std::array{found.score, found.pose.angle, found.pose.shift.x, found.pose.shift.y}),
                testing::Each(0));
  }
}

TEST_P(Alignment, MisuseIsNamed) {
  const auto aligner = make({search, 2});
  StageClock clock(device());
  const Images one(search.image.count());
  EXPECT_THAT(error_of([&] { aligner->match(one, clock); }), HasSubstr("no references"));
  EXPECT_THAT(error_of([&] { aligner->set_references(one, clock); }),
              HasSubstr("2 references of 36x36"));
  search.rings = 16;
  EXPECT_THAT(error_of([&] { make({search, 2}); }), HasSubstr("from 1 to 15 rings"));
}

class Ribosome : public Alignment {
 protected:
  void SetUp() override {
    Alignment::SetUp();
    if (map_.empty()) GTEST_SKIP() << "TRIPTYCH_DATA has no ribosome";
  }

  std::map<std::string, double> quality_at(const std::string& snr, const char* particles = "200") {
    const Algorithm& align = find_algorithm(catalogue(), "align");
    const Variant& variant = *find_variant(align, GetParam().backend, GetParam().name);
    const Settings settings{{"map", map_}, {"snr", snr}, {"particle-count", particles}};
    return triptych::check(executor(), make_case(align, variant, settings)).quality;
  }

 private:
  Path map_ = real_data("em/clean70SRibosome_vol_65p.mrc").value_or("");
};

// Software OpenGL takes a fifth of a second for each particle, and so gets few.
TEST_P(Ribosome, IsFoundInCleanAndNoisyImages) {
  const char* particles = device().info().software ? "12" : "200";
  const auto clean = quality_at("inf", particles);
  EXPECT_EQ(clean.at("right_poses"), 1);
  EXPECT_LT(clean.at("angle_error"), 0.015);
  EXPECT_EQ(quality_at("0.1", particles).at("right_matches"), 1);
}

TEST_P(Ribosome, IsFoundAtTheExpectedRates) {
  if (device().info().software) GTEST_SKIP() << "software OpenGL would take minutes";
  const auto noisy = quality_at("0.1");
  // Three standard errors of 200 particles.
  EXPECT_GE(noisy.at("right_poses"), 0.98);
  EXPECT_NEAR(noisy.at("angle_error"), 0.45, 0.11);
  const auto faint = quality_at("0.02");
  EXPECT_NEAR(faint.at("right_matches"), 0.98, 0.03);
  EXPECT_NEAR(faint.at("right_poses"), 0.65, 0.1);
  EXPECT_NEAR(faint.at("angle_error"), 1.0, 0.25);
}

INSTANTIATE_TEST_SUITE_P(, Alignment, Alignment::all(), Alignment::name_of);
INSTANTIATE_TEST_SUITE_P(, Ribosome, Ribosome::all(), Ribosome::name_of);

}  // namespace
}  // namespace triptych::align
