#include "harness/report/analysis/comparison.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include "backends/support/text.hpp"
#include "harness/results/run_folder.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using nlohmann::json;

Reading took(double ms, double spread_ms = 0, double samples = 10) {
  return {.status = "ok", .ms = ms, .spread_ms = spread_ms, .samples = samples};
}

std::string verdict(const Reading& before, const Reading& after, bool on_cpu = false) {
  return to_string(compare_times(before, after, {.on_wall_clock = on_cpu}).change);
}

TEST(Change, MustExceedTheNoise) {
  EXPECT_EQ(verdict(took(100), took(110)), "slower");
  EXPECT_EQ(verdict(took(110), took(100)), "faster");
  EXPECT_EQ(verdict(took(100), took(102)), "same");
  EXPECT_EQ(verdict(took(100), took(105)), "slower");
  EXPECT_EQ(verdict(took(100), took(105), true), "same");
  EXPECT_EQ(verdict(took(100, 15), took(110)), "unclear");
  EXPECT_EQ(verdict(took(100, 15), took(100)), "unclear");
  EXPECT_EQ(verdict(took(100, 15), took(150)), "slower");
}

TEST(Change, ThatIsLargeIsClearFromOneSample) {
  EXPECT_EQ(verdict(took(10, 0, 1), took(20, 0, 1)), "slower");
  EXPECT_EQ(verdict(took(10, 0, 1), took(12, 0, 1)), "unclear");
  EXPECT_EQ(verdict(took(2000, 0, 1), took(2200, 0, 1)), "slower");
  const NoiseSources among_many{.on_wall_clock = true, .comparisons = 1000};
  EXPECT_EQ(compare_times(took(10, 0, 1), took(20, 0, 1), among_many).change, Change::slower);
}

TEST(Change, OfAFewMicrosecondsIsUnclear) {
  EXPECT_EQ(verdict(took(0.010), took(0.015)), "unclear");
  EXPECT_EQ(verdict(took(0.010), took(0.100)), "slower");
}

TEST(Change, GoesByTheStoredInterval) {
  Reading noisy = took(130);
  noisy.interval = {125, 400};
  EXPECT_EQ(verdict(took(100), noisy), "slower");
  noisy.interval = {95, 135};
  EXPECT_EQ(verdict(took(100), noisy), "unclear");
}

TEST(Change, ThatIsLargeIsClearHoweverWideTheIntervals) {
  const auto of_rounds = [](const std::vector<double>& samples) {
    const Timing timing = summarize(samples);
    Reading reading = took(timing.median_ms, timing.spread_ms, timing.samples);
    reading.interval = timing.interval;
    reading.fastest_ms = std::ranges::min(samples);
    return reading;
  };
  const NoiseSources among_many{.on_wall_clock = true, .comparisons = 100};
  const auto change = [&](const std::vector<double>& before, const std::vector<double>& after) {
    return compare_times(of_rounds(before), of_rounds(after), among_many).change;
  };
  EXPECT_EQ(change({10, 11, 30}, {20, 22, 60}), Change::slower);
  EXPECT_EQ(change({20, 22, 60}, {10, 11, 30}), Change::faster);
  EXPECT_EQ(change({10, 11, 30}, {11, 25, 30}), Change::unclear);
}

TEST(Change, OfTimesThatAreScaledAlikeIsNotBlurredByTheScaling) {
  const auto scaled = [](double ms, double views) {
    Reading reading = took(ms);
    reading.extrapolated = true;
    reading.length_run = views;
    return reading;
  };
  EXPECT_EQ(verdict(scaled(100, 3), scaled(130, 3)), "slower");
  EXPECT_EQ(verdict(scaled(100, 3), scaled(130, 41)), "unclear");
  const NoiseSources among_many{.comparisons = 1000};
  EXPECT_EQ(compare_times(scaled(100, 3), scaled(200, 5), among_many).change, Change::slower);
}

TEST(Change, IsNotFoundInTheNoiseOfManyCases) {
  constexpr int kCases = 200;
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.06);
  int false_alarms = 0;
  for (int comparison = 0; comparison < 20; ++comparison) {
    std::vector<double> ratios(kCases);
    for (double& ratio : ratios) ratio = noise(random);
    const NoiseSources noise_sources{true, kCases, scatter_of(ratios)};
    const Reading worst = took(100 * std::ranges::max(ratios));
    if (compare_times(took(100), worst, noise_sources).change == Change::slower) ++false_alarms;
  }
  EXPECT_LE(false_alarms, 1);
}

TEST(Change, IsPutDownToThrottlingAsFarAsTheClocksExplainIt) {
  Reading before = took(49);
  before.core_mhz = 1980;
  Reading after = took(71);
  after.core_mhz = 705;
  after.throttle = "power";
  EXPECT_EQ(verdict(before, after), "unclear");
  EXPECT_EQ(compare_times(before, after, {}).cause, "new was throttled by power, to 705 MHz");
  after.core_mhz = 1965;
  EXPECT_EQ(verdict(before, after), "slower");
}

TEST(Change, OfStatusIsNamed) {
  EXPECT_EQ(verdict(took(1), {.status = "wrong"}), "broken");
  EXPECT_EQ(verdict({.status = "failed"}, took(1)), "mended");
  EXPECT_EQ(verdict({.status = "unsupported"}, {.status = "unsupported"}), "same");
}

// Two runs of three sizes, whose every time the test makes up.
class Compare : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    ASSERT_EQ(triptych("sweep increment --backend cpu --size 1:3 --threads 2 --budget 0 --out old")
                  .status,
              0);
    edit("old", "", {{"median_ms", "100"}, {"spread_ms", "1"}, {"samples", "10"}});
    std::filesystem::copy("old", "new", std::filesystem::copy_options::recursive);
  }

  // The rows of that size, or all.
  static void edit(const Path& run, const std::string& size, const Row& cells) {
    CsvTable table = read_csv(table_path(run, "increment"));
    for (Row& row : table.rows) {
      if (!size.empty() && cell(row, "size") != size) continue;
      for (const auto& [name, text] : cells) row[name] = text;
    }
    write_file(table_path(run, "increment"), format_csv(table));
  }
};

TEST_F(Compare, FailsOnlyPastTheGivenPercentage) {
  edit("new", "1x1", {{"median_ms", "110"}});
  edit("new", "2x2", {{"median_ms", "50"}});
  const Finished run = triptych("compare old new");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.output, AllOf(HasSubstr("the same build, on the same machine"),
                                testing::ContainsRegex("1x1 [^\n]*1.100 [^\n]*slower"),
                                HasSubstr("1 faster, 1 slower, 1 same.")));
  EXPECT_EQ(triptych("compare old new --fail-above 5").status, 1);
  EXPECT_EQ(triptych("compare old new --fail-above 15").status, 0);
  edit("new", "3x3", {{"status", "wrong"}});
  EXPECT_EQ(triptych("compare old new --fail-above 15").status, 1);
}

TEST_F(Compare, NamesTheRemedyWhereItCannotTell) {
  edit("new", "1x1", {{"median_ms", "120"}, {"ci_low_ms", "90"}, {"ci_high_ms", "150"}});
  const Finished run = triptych("compare old new --fail-above 5");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.complaints,
              AllOf(HasSubstr("for 1 time, this cannot tell"), HasSubstr("--builds")));
}

TEST_F(Compare, OneStraySampleDoesNotHideADoubledTime) {
  edit("new", "1x1",
       {{"median_ms", "200"},
        {"ci_low_ms", "30"},
        {"ci_high_ms", "1300"},
        {"samples", "3"},
        {"spread_ms", "205"},
        {"samples_ms", "190 | 200 | 600"}});
  EXPECT_EQ(triptych("compare old new --fail-above 5").status, 1);
}

TEST_F(Compare, ThrottledTimesAreMarkedAndThePowerLimitIsShown) {
  edit("new", "2x2", {{"throttled", "power"}, {"core_mhz", "705"}});
  Manifest manifest = read_manifest("new");
  manifest.machine.devices.at("cpu").limits = {200, 700, 1980};
  write_manifest("new", manifest);
  for (const char* command : {"compare old new", "report new --print-all"}) {
    EXPECT_THAT(triptych(command).output,
                AllOf(testing::ContainsRegex("100( ms)?‡"), HasSubstr("capped at 200 W of 700 W")));
  }
  EXPECT_THAT(read_file("new/figures/increment-size.gp"), HasSubstr("‡ Throttled."));
}

TEST_F(Compare, ARunThatWasCutOffDoesNotPass) {
  Manifest manifest = read_manifest("new");
  manifest.unfinished = true;
  write_manifest("new", manifest);
  EXPECT_EQ(triptych("compare old new").status, 0);
  EXPECT_EQ(triptych("compare old new --fail-above 5").status, 1);
}

TEST_F(Compare, ReadsNumbersAsOtherProgramsSaveThemAndRefusesDamage) {
  edit("new", "", {{"seed", "1.0"}, {"threads", "2.0"}});
  EXPECT_THAT(triptych("compare old new").output, AllOf(HasSubstr("3 same"), Not(HasSubstr("→"))));
  edit("new", "2x2", {{"stage", "total"}});
  EXPECT_THAT(triptych("compare old new").complaints, HasSubstr("no row for compute"));
  edit("new", "1x1", {{"status", "OK"}});
  EXPECT_THAT(triptych("compare old new").complaints,
              HasSubstr("new/increment.csv: a case of cpu plain has the unknown status 'OK'"));
}

TEST_F(Compare, MatchesAcrossMachinesAndListsWhatDiffers) {
  edit("new", "", {{"device", "Another"}, {"threads", "64"}});
  edit("new", "3x3", {{"size", "4x4"}});
  Manifest manifest = read_manifest("new");
  manifest.build.commit = "f00";
  manifest.machine.devices.at("cpu").name = "Another";
  manifest.machine.devices.at("cpu").traits.at("memory_gb_s") *= 2;
  write_manifest("new", manifest);

  const json found = json::parse(triptych("compare old new --stage compute,total --json").output);
  EXPECT_EQ(found["cases"].size(), 4);
  EXPECT_EQ(found["cases"][0]["threads"], "2 → 64");
  EXPECT_THAT(found["only_old"].dump(), HasSubstr("size=3x3"));
  EXPECT_THAT(found["only_new"].dump(), HasSubstr("size=4x4"));
  std::vector<std::string> differences;
  for (const json& difference : found["differences"]) differences.push_back(difference["what"]);
  EXPECT_THAT(differences, ElementsAre("cpu", "commit", "cpu memory ceiling (GB/s)"));
}

TEST_F(Compare, RefusesRunsWithNothingInCommon) {
  edit("new", "", {{"seed", "2"}});
  const Finished run = triptych("compare old new");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.complaints, HasSubstr("no case"));
  EXPECT_THAT(triptych("compare old nowhere").complaints,
              HasSubstr("nowhere: not the folder of a run"));
}

TEST_F(Compare, AReportOnBothSetsThemSideBySide) {
  edit("new", "", {{"median_ms", "25"}, {"threads", "64"}});
  const Finished run = triptych("report old new --out both --print-all");
  EXPECT_THAT(run.output, HasSubstr("- cpu plain, old: threads 2\n- cpu plain, new: threads 64\n"));
  EXPECT_THAT(run.output, AllOf(HasSubstr("| size | cpu plain, old | cpu plain, new |"),
                                testing::ContainsRegex("2² +\\| +100 \\| +25.0 ")));
}

TEST_F(Compare, AReportGivesTheShareOfTheCeilingThatBinds) {
  Manifest manifest = read_manifest("new");
  manifest.machine.devices.at("cpu").traits = {{"memory_gb_s", 200}, {"fma_gflop_s", 1000}};
  write_manifest("new", manifest);
  edit("new", "", {{"memory_gb_s", "1"}, {"fma_gflop_s", "1"}});
  edit("new", "3x3", {{"memory_gb_s", "50"}, {"fma_gflop_s", "100"}});
  EXPECT_THAT(triptych("report new --print-all").output,
              testing::ContainsRegex("cpu plain +\\| memory [^\n]* 50.0 GB/s \\| +25.0 %"));
  EXPECT_THAT(read_file("new/figures/increment-roofline.csv"),
              HasSubstr("cpu plain,FMA,2,100,1000,GFLOP/s,200"));
  edit("new", "3x3", {{"fma_gflop_s", "600"}});
  EXPECT_THAT(triptych("report new --print-all").output,
              testing::ContainsRegex("cpu plain +\\| FMA [^\n]* 60.0 %"));
}

TEST_F(Compare, AReportWarnsOfACeilingThatAKernelFarExceeds) {
  Manifest manifest = read_manifest("new");
  manifest.machine.devices.at("cpu").traits = {{"memory_gb_s", 10}, {"fma_gflop_s", 1}};
  write_manifest("new", manifest);
  edit("new", "", {{"memory_gb_s", "50"}, {"fma_gflop_s", "1.1"}});
  EXPECT_THAT(triptych("report new --print-all").output, testing::Not(HasSubstr("busy")));
  edit("new", "", {{"fma_gflop_s", "25"}});
  EXPECT_THAT(triptych("report new --print-all").output,
              HasSubstr("increment cpu plain is much faster than its ceiling"));
}

}  // namespace
}  // namespace triptych
