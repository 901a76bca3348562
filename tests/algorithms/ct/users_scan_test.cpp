// FDK and SART on scans as laboratories take them, with no more settings than a user would know.
#include <atomic>
#include <cmath>
#include <numbers>

#include "algorithms/fdk/fdk.hpp"
#include "algorithms/random.hpp"
#include "algorithms/sart/sart.hpp"
#include "backends/support/text.hpp"
#include "harness/measure/local_executor.hpp"
#include "harness/measure/measure.hpp"
#include "tests/algorithms/ct/ball.hpp"
#include "tests/support/support.hpp"

namespace triptych::ct {
namespace {

constexpr Orbit kCone{.sod = 100, .sdd = 200, .pixel_u = 1, .pixel_v = 1};
constexpr Orbit kFineCone{.sod = 100, .sdd = 200, .pixel_u = 0.25, .pixel_v = 0.25};
constexpr Orbit kParallel{.pixel_u = 0.5, .pixel_v = 0.5, .beam = Beam::parallel};

Orbit shifted(Orbit orbit, double columns) {
  orbit.offset_u = columns * orbit.pixel_u;
  return orbit;
}

// A ball of 11 mm with denser and lighter ones inside.
std::vector<float> project_sample(const Scan& scan) {
  std::vector<float> sum = Ball{.radius_mm = 11}.project(scan);
  for (const auto& [ball, density] :
       {std::pair{Ball{{5, 3, 0}, 3}, 1.0F}, {Ball{{-3, -6, 0}, 2}, -0.5F}}) {
    const std::vector<float> chords = ball.project(scan);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += density * chords[i];
  }
  return sum;
}

class UsersScan : public testing::Test {
 protected:
  using Subject = std::function<std::vector<float>(const Scan&)>;

  struct Result {
    Grid grid;
    std::vector<float> volume;
    int iterations = 0;
  };

  void take(const Orbit& orbit, const std::vector<double>& degrees, const Extent& detector = {64},
            const Subject& subject = project_sample) {
    Scan scan{.detector = detector};
    for (const double angle : degrees) scan.views.push_back(orbit.view_at(angle));
    std::vector<float> values = subject(scan);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] += static_cast<float>(noise * random_normal(1, i));
    }
    files_ = {};
    files_.arrays["scan"] = std::make_shared<Array>(Layout{.shape = layout_of(scan).shape}, values);
    known_ = {{"sod", "100"}, {"sdd", "200"}, {"pixel", format_number(orbit.pixel_u)}};
    if (orbit.beam == Beam::parallel) known_ = {{"beam", "parallel"}, {"pixel", "0.5"}};
    known_.set("scan", "scan.npy");
  }

  // From now on the scan is treated as one that is too large to load.
  void leave_in_file(const Algorithm& algorithm) {
    const std::shared_ptr<const Array> scan = files_.arrays.extract("scan").mapped();
    const auto read = [this, scan](std::int64_t first, std::span<float> views) {
      const std::int64_t pixels = scan->layout().item_size();
      std::ranges::copy(scan->values().subspan(first * pixels, views.size()), views.begin());
      views_read += std::ssize(views) / pixels;
    };
    Sequence file{scan->layout(), read};
    const InputSpec& input = *std::ranges::find(algorithm.inputs, "scan", &InputSpec::name);
    prepare_input(input, file, "float32", known_, files_);
    files_.sequences["scan"] = std::make_shared<Sequence>(file);
  }

  void list_angles(const std::vector<double>& angles) {
    files_.tables["angles"] =
        std::make_shared<NumberTable>(NumberTable{.shape = {std::ssize(angles)}, .values = angles});
    known_.set("angles", "angles.npy");
  }

  std::unique_ptr<Problem> pose(const Algorithm& algorithm, const Settings& typed = {}) {
    return algorithm.pose(known_.with(parse_settings(algorithm.parameters, typed)), files_);
  }

  double found(const std::string& setting, const Settings& typed = {}) {
    return pose(fdk::algorithm(), typed)->settings().number(setting);
  }

  std::string refusal(const Settings& typed = {}) {
    return error_of([&] { pose(fdk::algorithm(), typed); });
  }

  Result solve(const Algorithm& algorithm, const Settings& typed = {}) {
    Workload workload{.problem = pose(algorithm, typed), .inputs = files_};
    workload.check = workload.problem->make_check(files_);
    const Layout layout = workload.problem->output_layout("volume");
    Result result{
        .grid = {layout.extent(), {layout.spacing[2], layout.spacing[1], layout.spacing[0]}}};
    LocalExecutor executor;
    const Case subject = make_case(algorithm, *find_variant(algorithm, Backend::cpu, "tuned"), {});
    Windows windows;
    const triptych::Run run =
        Trial(subject, workload, executor.devices().get(Backend::cpu), windows)
            .run([&](const std::string& output, std::span<const float> values) {
              if (output == "residual") ++result.iterations;
              if (output == "volume")
                result.volume.insert(result.volume.end(), values.begin(), values.end());
            });
    EXPECT_EQ(run.fault, "");
    return result;
  }

  // The largest difference from 1 of any slice's mean within the radius.
  static double worst_slice(const Result& result, double radius_mm) {
    std::vector<double> sums(result.grid.size.z);
    double count = 0;
    for (std::int64_t voxel = 0; voxel < std::ssize(result.volume); ++voxel) {
      const Vec3d place = result.grid.centre_mm(voxel);
      if (std::hypot(place.x, place.y) > radius_mm) continue;
      sums[voxel / (result.grid.size.x * result.grid.size.y)] += result.volume[voxel];
      count += 1 / static_cast<double>(sums.size());
    }
    const auto [least, most] = std::ranges::minmax(sums);
    return std::max(1 - least / count, most / count - 1);
  }

  static Subject rod_of(double radius_mm) {
    return [=](const Scan& scan) { return project_rod(scan, radius_mm); };
  }

  double noise = 0;
  std::atomic<std::int64_t> views_read = 0;

 private:
  Inputs files_;
  Settings known_;
};

TEST_F(UsersScan, HasItsAxisFoundInWholeAndShortScansOfEitherBeam) {
  noise = 0.1;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const bool cone = seed % 2 == 0;
    const double short_arc = cone ? 205 : 180;
    const double arc = (seed % 3 == 0 ? 360 : short_arc) * (seed % 4 < 2 ? 1 : -1);
    const double columns = (seed % 5 < 2 ? 1 : -1) * (1 + 7 * random_fraction(seed, 0));
    const Orbit orbit = shifted(cone ? kCone : kParallel, columns);
    take(orbit, spread(90, arc), {cone || seed < 16 ? 64 : 333});
    EXPECT_NEAR(found("offset-u", {{"arc", format_number(arc)}}) / orbit.pixel_u, columns, 0.25)
        << seed;
  }
}

TEST_F(UsersScan, HasItsAxisFoundNearTheDetectorsEdge) {
  take(shifted(kCone, -17.3), spread(90, 360), {48});
  EXPECT_NEAR(found("offset-u"), -17.3, 0.25);
}

TEST_F(UsersScan, CountsAsCentredWithinHalfAPixel) {
  take(shifted(kCone, 0.35), spread(90, 360));
  EXPECT_EQ(found("offset-u"), 0);
  EXPECT_EQ(found("offset-u", {{"offset-u", "4"}}), 4);
}

TEST_F(UsersScan, IsTakenClockwiseOrToItsEndIfTheDataSaySo) {
  take(kCone, spread(90, -360));
  EXPECT_EQ(found("arc"), -360);
  EXPECT_THAT(refusal({{"arc", "360"}}), HasSubstr("change the sign of `arc`"));
  list_angles(spread(90, 360));
  EXPECT_THAT(refusal(), HasSubstr("negate the `angles`"));
  take(kCone, spread(91, 364));
  EXPECT_EQ(found("arc"), 364);
}

TEST_F(UsersScan, IsRefusedIfItIsNotTheOneTurnThatIsAssumed) {
  for (const double arc : {180, 200, 330, 720}) {
    take(arc == 180 ? kParallel : kCone, spread(90, arc));
    EXPECT_THAT(refusal(), HasSubstr("`arc`")) << arc;
  }
}

TEST_F(UsersScan, IsRefusedIfViewsWereLeftOutOfItsMiddle) {
  for (const int missing : {5, 20, 45}) {
    std::vector<double> angles = spread(360, 360);
    angles.erase(angles.begin() + 100, angles.begin() + 100 + missing);
    take(kFineCone, angles, {256});
    EXPECT_THAT(refusal(), HasSubstr("between views 99 and 100")) << missing;
    EXPECT_THAT(refusal({{"arc", "360"}}), HasSubstr("between views 99 and 100")) << missing;
    EXPECT_EQ(found("arc", {{"arc", "360"}, {"offset-u", "0"}}), 360);
    list_angles(angles);
    EXPECT_EQ(found("offset-u"), 0) << missing;
  }
}

TEST_F(UsersScan, IsTakenIfAPixelFailsOrTheBeamChangesOnTheWay) {
  const std::vector<std::function<double(std::int64_t)>> faults{
      [](std::int64_t column) { return column == 100 ? 5.0 : 0.0; },
      [](std::int64_t column) { return 0.5 * std::sin(static_cast<double>(column) / 20); }};
  for (const auto& fault : faults) {
    take(kFineCone, spread(360, 360), {256}, [&](const Scan& scan) {
      std::vector<float> values = project_sample(scan);
      for (std::int64_t i = 100 * scan.detector.x; i < 200 * scan.detector.x; ++i) {
        values[i] += static_cast<float>(fault(i % scan.detector.x));
      }
      return values;
    });
    EXPECT_EQ(found("arc"), 360);
  }
}

TEST_F(UsersScan, IsRefusedIfItsArcIsPlainlyWrong) {
  take(kCone, spread(90, 200));
  EXPECT_THAT(refusal({{"arc", "360"}}), HasSubstr("`arc`"));
  take(kParallel, spread(90, 360));
  EXPECT_THAT(refusal({{"arc", "180"}}), HasSubstr("`arc`"));
}

TEST_F(UsersScan, ShowsItsDirectionAboveAPlaneInWhichNothingTurns) {
  take(kCone, spread(60, -360), {48, 32}, [](const Scan& scan) {
    std::vector<float> sum = project_rod(scan, 10);
    std::ranges::transform(sum, Ball{{6, 2, 4}, 2.5}.project(scan), sum.begin(), std::plus{});
    return sum;
  });
  EXPECT_EQ(found("arc"), -360);
}

TEST_F(UsersScan, SurvivesDroppedFramesAndJitter) {
  std::vector<double> angles;
  for (const double angle : spread(180, 360)) {
    if (angle < 100 || angle > 102) angles.insert(angles.end(), {angle, angle + 0.003});
  }
  take(shifted(kCone, 10), angles, {32}, rod_of(11));
  list_angles(angles);
  for (const Algorithm& algorithm : {fdk::algorithm(), sart::algorithm()}) {
    EXPECT_LT(worst_slice(solve(algorithm), 9), 0.01) << algorithm.name;
  }
}

TEST_F(UsersScan, IsRefusedIfLinesAreMissing) {
  take(kCone, spread(45, 90));
  EXPECT_THAT(refusal({{"arc", "90"}}), HasSubstr("give `offset-u`"));
  EXPECT_THAT(refusal({{"arc", "90"}, {"offset-u", "0"}}), HasSubstr("sart takes any views"));
  take(shifted(kCone, 20), spread(90, 230));
  EXPECT_THAT(refusal({{"arc", "230"}, {"offset-u", "20"}}), HasSubstr("needs a whole turn"));
  EXPECT_THAT(refusal({{"arc", "230"}, {"offset-u", "40"}}), HasSubstr("beside the detector"));
}

TEST_F(UsersScan, NeedsTheUnitOfAnglesThatMayBeRadians) {
  take(shifted(kCone, 3), spread(90, 360));
  list_angles(spread(90, 2 * std::numbers::pi, 50));
  EXPECT_THAT(refusal(), HasSubstr("`angle-unit=rad`"));
  EXPECT_NEAR(found("offset-u", {{"angle-unit", "rad"}}), 3, 0.1);
}

TEST_F(UsersScan, GetsAVolumeThatCoversAShiftedAndRaisedDetector) {
  Orbit orbit = shifted(kCone, 10);
  orbit.offset_v = 3;
  take(orbit, spread(36, 360), {32, 8}, rod_of(11));
  for (const Algorithm& algorithm : {fdk::algorithm(), sart::algorithm()}) {
    const Result result = solve(algorithm, {{"offset-u", "10"}, {"offset-v", "3"}});
    EXPECT_EQ(result.grid.size, (Extent{52, 52, 14}));
    EXPECT_NEAR((Ball{{7, 0, 1.5}, 1.5}.mean_of(result.grid, result.volume)), 1, 0.02);
  }
}

TEST_F(UsersScan, OfAWideAndTallRodHasOneDensityInEverySlice) {
  take(kCone, spread(36, 360), {32, 16}, rod_of(11));
  EXPECT_LT(worst_slice(solve(fdk::algorithm()), 7), 0.01);
  EXPECT_LT(worst_slice(solve(sart::algorithm()), 7), 0.02);
}

TEST_F(UsersScan, GivesSartTheMarginThatASmallVolumeNeeds) {
  take(kCone, spread(36, 360), {48, 24}, rod_of(10));
  const Result result = solve(sart::algorithm(), {{"size", "8x6x1"}, {"voxel", "1"}});
  EXPECT_EQ(result.grid.size, (Extent{8, 6, 1}));
  EXPECT_THAT(result.volume, testing::Each(testing::FloatNear(1, 0.1)));
  EXPECT_LT(worst_slice(result, 9), 0.01);
}

TEST_F(UsersScan, InAFileIsReadFourTimesByFdk) {
  constexpr int kViews = 360;
  take(shifted(kCone, 3), spread(kViews, 360), {64, 4});
  const std::vector<float> loaded = solve(fdk::algorithm()).volume;
  leave_in_file(fdk::algorithm());
  EXPECT_EQ(solve(fdk::algorithm()).volume, loaded);
  EXPECT_EQ(views_read / kViews, 4);  // and a sample of the views
}

TEST_F(UsersScan, InAFileGivesSartTheSameVolumeThoughItIsCroppedAndPadded) {
  take(kCone, spread(50, 360), {32, 24}, rod_of(12));
  const Settings typed{{"size", "16x16x4"}, {"voxel", "1"}, {"subset", "7"}, {"iterations", "2"}};
  const std::vector<float> loaded = solve(sart::algorithm(), typed).volume;
  leave_in_file(sart::algorithm());
  EXPECT_EQ(solve(sart::algorithm(), typed).volume, loaded);
}

TEST_F(UsersScan, InAFileIsRefusedAtOnceIfAValueIsNotFinite) {
  take(kCone, spread(200, 360), {16, 2}, [](const Scan& scan) {
    std::vector<float> values = project_sample(scan);
    values.at(101 * 32 + 19) = NAN;
    return values;
  });
  EXPECT_THAT(error_of([&] { leave_in_file(fdk::algorithm()); }), HasSubstr("(101, 1, 3) is nan"));
}

TEST_F(UsersScan, GivesSartNoMarginWhereTheObjectFits) {
  noise = 1;
  take(kCone, spread(12, 360), {52, 52});
  EXPECT_THAT(pose(sart::algorithm())->findings(), ElementsAre(HasSubstr("axis")));
}

TEST_F(UsersScan, StopsSartBeforeItFitsTheNoiseUnlessIterationsAreGiven) {
  const auto roughness = [](const Result& result) {
    double squares = 0;
    for (std::int64_t voxel = 0; voxel < std::ssize(result.volume); ++voxel) {
      if (length(result.grid.centre_mm(voxel)) < 9)
        squares += std::pow(result.volume[voxel] - 1, 2);
    }
    return std::sqrt(squares);
  };
  noise = 0.5;
  take(kCone, spread(120, 360), {64}, rod_of(11));
  const Result own = solve(sart::algorithm());
  const Result told = solve(sart::algorithm(), {{"iterations", "20"}});
  EXPECT_EQ(told.iterations, 20);
  EXPECT_LT(roughness(own), roughness(told) / 2);
  EXPECT_LT(worst_slice(own, 9), 0.01);
}

}  // namespace
}  // namespace triptych::ct
