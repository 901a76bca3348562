#include "algorithms/ct/scan/counts.hpp"

#include <cmath>
#include <numbers>

#include "algorithms/element_check.hpp"
#include "tests/support/support.hpp"

namespace triptych::ct {
namespace {

using testing::FloatNear;
using testing::Pointwise;
using Values = std::vector<float>;

class Counts : public testing::Test {
 protected:
  void give(const std::string& name, const std::vector<std::int64_t>& shape, const Values& values) {
    given_.set(name, name + ".tif");
    files_.arrays[name] = std::make_shared<Array>(Layout{.shape = shape}, values);
  }

  void give_angles(const std::vector<double>& degrees) {
    given_.set("angles", "angles.txt");
    files_.tables["angles"] = std::make_shared<NumberTable>(
        NumberTable{.shape = {std::ssize(degrees)}, .values = degrees});
  }

  void set(const std::string& name, const std::string& value) { given_.set(name, value); }

  static Sequence file_of(const Values& counts) {
    const auto read = [&](std::int64_t first, std::span<float> views) {
      std::ranges::copy(std::span(counts).subspan(3 * first, views.size()), views.begin());
    };
    return {{.shape = {std::ssize(counts) / 3, 3}}, read};
  }

  // Views of one row of three pixels. A scan that stays in its file must come out the same.
  Values calibrate(const Values& counts) {
    Array scan({.shape = {std::ssize(counts) / 3, 3}}, counts);
    warnings = calibrate_scan(scan, given_, files_);

    Sequence in_file = file_of(counts);
    EXPECT_EQ(calibrate_scan_in_file(in_file, given_, files_), warnings);
    Values one_by_one(counts.size());
    for (std::int64_t view = 0; view < scan.layout().item_count(); ++view)
      in_file.read(view, std::span(one_by_one).subspan(3 * view, 3));
    EXPECT_EQ(one_by_one, values_of(scan));
    EXPECT_EQ(in_file.peak, largest_magnitude(one_by_one));
    return values_of(scan);
  }

  // Each view has one count in all its pixels.
  static Values uniform_views(const Values& levels) {
    Values counts;
    for (const float level : levels) counts.insert(counts.end(), 3, level);
    return counts;
  }

  std::string refusal_of(const Values& counts) {
    std::string refusal = error_of([&] { calibrate(counts); });
    Sequence in_file = file_of(counts);
    EXPECT_EQ(error_of([&] { calibrate_scan_in_file(in_file, given_, files_); }), refusal);
    return refusal;
  }

  std::vector<std::string> warnings;

 private:
  Settings given_{{"scan", "scan.tif"}};
  Inputs files_;
};

TEST_F(Counts, FollowBeersLawWithFieldsThatAreAveraged) {
  give("flat", {2, 3}, {1000, 2100, 300, 1200, 2100, 300});
  give("dark", {3}, {100, 100, 200});
  const Values expected{0, std::log(4.0F), -std::log(3.0F)};
  EXPECT_THAT(calibrate({1100, 600, 500}), Pointwise(FloatNear(1e-6), expected));
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Counts, AtOrBelowTheDarkLevelAreClampedAndCounted) {
  give("flat", {3}, {110, 110, 110});
  give("dark", {3}, {10, 10, 10});
  const float most = std::log(100.0F);
  const Values expected{most, most, 0, 0, most, most};
  EXPECT_THAT(calibrate({10, 3, 110, 110, 11, 0}), Pointwise(FloatNear(1e-6), expected));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("3 counts at or below the dark level")));
}

TEST_F(Counts, OfADeadPixelComeFromItsNeighbours) {
  give("flat", {3}, {100, 0, 100});
  const Values expected{-std::log(0.25F), -std::log(0.5F), -std::log(0.75F)};
  EXPECT_THAT(calibrate({25, 0, 75}), Pointwise(FloatNear(1e-6), expected));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 dead pixel")));
}

TEST_F(Counts, OfALonePixelThatCountedNothingComeFromItsNeighbours) {
  give("flat", {3}, {100, 100, 100});
  EXPECT_NEAR(calibrate({25, 0, 75})[1], -std::log(0.5F), 1e-6);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 lone count")));
}

TEST_F(Counts, OfViewsWithNoSignalAreRefusedByNumber) {
  set("air", "9000");
  give("dark", {3}, {1000, 1000, 1000});
  EXPECT_THAT(
      refusal_of(uniform_views({1002, 997, 5000, 0, 3000, 1001, 1000, 999})),
      AllOf(HasSubstr("scan.tif"), HasSubstr(": 1 to 2, 4, 6 to 8."), HasSubstr("`angles`")));
}

TEST_F(Counts, OfAClosedShutterAreRefusedWithoutADarkField) {
  set("air", "9000");
  const auto refusal_around = [&](Values levels) {
    levels.insert(levels.begin(), 5, 5000);
    levels.insert(levels.end(), 5, 4000);
    return refusal_of(uniform_views(levels));
  };
  EXPECT_THAT(refusal_around({1000}), HasSubstr(": 6."));
  EXPECT_THAT(refusal_around({2500, 1000, 1000, 1500, 3000}), HasSubstr(": 6 to 10."));
  EXPECT_THAT(refusal_of(uniform_views({1000, 1000, 3000, 5000, 5000, 5000, 5000})),
              HasSubstr(": 1 to 3."));
}

TEST_F(Counts, OfAPlateThatTurnsEdgeOnAreTakenInAnyOrder) {
  set("air", "10000");
  for (const double step : {1.0, 37.0, 111.246}) {
    std::vector<double> angles;
    Values levels;
    for (int view = 0; view < 180; ++view) {
      angles.push_back(view * step);
      const double path =
          std::min(1 / std::abs(std::cos(view * step * std::numbers::pi / 180)), 40.0);
      levels.push_back(static_cast<float>(10000 * std::exp(-0.1 * path)));
    }
    give_angles(angles);
    EXPECT_NEAR(calibrate(uniform_views(levels)).front(), 0.1, 1e-5) << step;
  }
}

TEST_F(Counts, FarAboveTheFlatFieldAreRefused) {
  give("flat", {3}, {10, 10, 10});
  EXPECT_THAT(error_of([&] { calibrate({400, 300, 400}); }), HasSubstr("brighter than `flat`"));
}

TEST_F(Counts, AreRefusedWithoutAFlatFieldOrALevel) {
  for (const Values& counts : {Values{900, 300, 900},
                               {1, 0.4F, 0.99F},
                               {900, 350, 300},
                               {510, 505, 500},
                               {1, 0.999F, 1},
                               {5000, 90, 20}}) {
    EXPECT_THAT(error_of([&] { calibrate(counts); }),
                AllOf(HasSubstr("`flat`"), HasSubstr("`air=")));
  }
  for (const Values& integrals :
       {Values{0, 300, 0}, {1.2F, 0.5F, 0}, {0.8F, 1, 0.8F}, {0.02F, 0.03F, 0.02F}}) {
    EXPECT_EQ(calibrate(integrals), integrals);
  }
  EXPECT_THAT(error_of([&] { calibrate({0, -1, 0}); }), HasSubstr("mostly negative"));
  set("air", "0");
  EXPECT_THAT(calibrate({900, 300, 900}), ElementsAre(900, 300, 900));
  set("air", "900");
  EXPECT_THAT(calibrate({900, 300, 900}), Pointwise(FloatNear(1e-6), Values{0, std::log(3.0F), 0}));
}

TEST_F(Counts, NeedFieldsThatFit) {
  const auto error = [&] { return error_of([&] { calibrate({1, 2, 3}); }); };
  give("dark", {3}, {5, 5, 5});
  EXPECT_THAT(error(), HasSubstr("`dark` needs `flat`"));
  give("flat", {2}, {9, 9});
  EXPECT_THAT(error(), AllOf(HasSubstr("flat.tif"), HasSubstr("(2,)")));
  give("flat", {3}, {1, 1, 1});
  EXPECT_THAT(error(), HasSubstr("no brighter than the dark"));
  give("flat", {3}, {9, 9, 9});
  EXPECT_THAT(error(), HasSubstr("none of its counts"));
}

}  // namespace
}  // namespace triptych::ct
