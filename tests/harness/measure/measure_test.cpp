#include "harness/measure/measure.hpp"
#include "harness/measure/local_executor.hpp"

#include "tests/support/faults.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

Measurement measure(const Algorithm& algorithm, const std::string& variant, const Settings& typed,
                    const Effort& effort = {}) {
  const Settings settings = parse_settings(case_parameters(algorithm), typed);
  const Variant* found = find_variant(algorithm, Backend::cpu, variant);
  LocalExecutor executor;
  return measure(executor, make_case(algorithm, *found, settings), effort);
}

Settings small() {
  return {{"size", "16"}, {"detector", "32"}, {"projections", "3"}};
}

class WrongKernel : public testing::TestWithParam<const char*> {};

TEST_P(WrongKernel, IsCaughtAndGetsNoTime) {
  const Settings sampled = small().with({{"detector", "300"}});  // too many rays to check them all
  for (const Settings& problem : {small(), sampled}) {
    const Measurement measurement = measure(faulty_raycast(), GetParam(), problem);
    EXPECT_EQ(to_string(measurement.status), "wrong") << to_string(problem);
    EXPECT_TRUE(measurement.stages.empty());
  }
}

INSTANTIATE_TEST_SUITE_P(, WrongKernel,
                         testing::Values("zeros", "one-nan", "missing-edge", "unwritten-edge",
                                         "two-percent"));

TEST(Measuring, ChecksEveryRunAndNotJustTheFirst) {
  EXPECT_EQ(measure(faulty_raycast(), "wrong-later", small()).status, Status::ok);
  EXPECT_EQ(measure(faulty_raycast(), "wrong-later", small(), {60}).status, Status::wrong);
}

TEST(Measuring, KeepsUnsupportedApartFromFailed) {
  const Measurement refused = measure(faulty_raycast(), "refuses", small());
  EXPECT_EQ(refused.status, Status::unsupported);
  EXPECT_EQ(refused.note, "beyond its limit");
  EXPECT_EQ(measure(faulty_raycast(), "throws", small()).status, Status::failed);
}

TEST(Measuring, ReportsTheStagesAndTheWork) {
  const Measurement measurement = measure(catalogue().front(), "tuned", small(), {60});
  EXPECT_THAT(measurement.stage_names(),
              ElementsAre("setup", "upload", "compute", "download", "total", "repack"));
  EXPECT_GE(measurement.stages.at("compute").samples, 3);
  // Nearly every ray crosses 16 voxels or so, in quarter steps.
  EXPECT_NEAR(measurement.work * 1e9 / (3 * 32 * 32), 60, 10);
}

TEST(Measuring, GivesTheRatesOfWhatEachStageNeeds) {
  const Measurement measurement = measure(catalogue().front(), "tuned", small(), {60});
  const auto amount = [&](const char* stage, Resource resource) {
    return measurement.rates.at(stage).at(resource) * measurement.stages.at(stage).median_ms * 1e6;
  };
  EXPECT_NEAR(amount("compute", Resource::memory), 4 * (16 * 16 * 16 + 3 * 32 * 32), 0.01);
  EXPECT_NEAR(amount("repack", Resource::memory), 12 * 16 * 16 * 16, 0.01);
  EXPECT_FALSE(measurement.rates.at("compute").contains(Resource::trilinear));
}

TEST(Measuring, TheProjectionsApproachThePhantomsExactOnes) {
  const auto phantom_error = [](const char* size) {
    return measure(catalogue().front(), "tuned", small().with({{"size", size}}))
        .quality.at("phantom_error");
  };
  EXPECT_LT(phantom_error("128"), phantom_error("32") / 2);
  EXPECT_LT(phantom_error("128"), 0.05);
}

TEST(Measuring, ScalesACaseOverItsBudgetAndSaysSo) {
  const Settings lengthy = small().with({{"projections", "100000"}});
  const Measurement scaled =
      measure(catalogue().front(), "plain", lengthy, {0.05, 0, {"projections"}, 0.05});
  EXPECT_TRUE(scaled.extrapolated);
  EXPECT_THAT(scaled.note, HasSubstr("scaled from"));
  EXPECT_TRUE(scaled.quality.empty());
  EXPECT_GT(scaled.stages.at("total").median_ms, 50);

  const Settings brief = small().with({{"projections", "8"}});
  EXPECT_FALSE(
      measure(catalogue().front(), "plain", brief, {1, 0, {"projections"}, 60}).extrapolated);
}

TEST(Effort, ARunOfOverASecondIsRepeatedOnlyIfItFitsTheBudget) {
  const Effort brief{.budget_seconds = 0.5};
  EXPECT_EQ(brief.min_rounds(0.9), 3);
  EXPECT_EQ(brief.max_rounds(1.5), 1);
  const Effort ample{.budget_seconds = 10};
  EXPECT_EQ(ample.min_rounds(1.5), 3);
  EXPECT_EQ(ample.max_rounds(2.5), 1);
}

}  // namespace
}  // namespace triptych
