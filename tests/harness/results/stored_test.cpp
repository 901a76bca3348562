// What earlier versions stored must open whole in this one. The files under tests/stored are never
// written again: a new format gets a folder of its own.
#include <set>

#include "harness/results/rows.hpp"
#include "harness/tables/csv.hpp"
#include "harness/tune/cache.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using testing::ContainsRegex;

class Stored : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    if (!exists(in_sources("tests/stored"))) GTEST_SKIP() << "the tests run away from the sources";
  }

  static Path in_sources(const std::string& name) { return Path(TRIPTYCH_ROOT) / name; }

  // As Markdown. Its files go to r/.
  static std::string report_of(const std::string& run) {
    const Finished report = run_process({program_path("triptych"), "report", in_sources(run),
                                         "--out", "r", "--print-all"})
                                .value_or(Finished{});
    EXPECT_EQ(report.status, 0) << report.complaints;
    return report.output;
  }
};

TEST_F(Stored, ThePublishedRunStillOpensWhole) {
  EXPECT_THAT(
      report_of("results/h100"),
      AllOf(HasSubstr("Cases: 862 timed"), HasSubstr("47 (2.64×†)"), HasSubstr("5.99 [0.169]"),
            HasSubstr("” in raycast-projections: a time was scaled"),
            Not(HasSubstr("Not measured"))));
  // The peak stage of cpu `tuned` only merges what its correlation has found.
  EXPECT_THAT(read_file("r/tables/claims-that-stay-open.md"),
              ContainsRegex(R"(finds the peak[^|]*\|[^|]*\|[^|]*the stage is fused)"));
}

TEST_F(Stored, ThePublishedRunOfTheH200StillOpensWhole) {
  EXPECT_THAT(report_of("results/h200"),
              AllOf(HasSubstr("Cases: 862 timed"), HasSubstr("12.8 ms‡ (50.7×)"),
                    HasSubstr("by power in 3 cases"), Not(HasSubstr("Not measured"))));
}

// The backend and variant of each case whose time was scaled.
std::set<std::string> scaled_variants(const Path& run) {
  std::set<std::string> scaled;
  for (const auto& file : std::filesystem::directory_iterator(run)) {
    if (file.path().extension() != ".csv") continue;
    for (const Row& row : read_csv(file.path()).rows) {
      if (cell(row, "extrapolated") != "true") continue;
      scaled.insert(cell(row, "backend") + " " + cell(row, "variant"));
    }
  }
  return scaled;
}

TEST_F(Stored, ThePublishedRunsScaleOnlyTheCpuAndFragmentShaders) {
  for (const char* run : {"results/h100", "results/h200"}) {
    EXPECT_THAT(scaled_variants(in_sources(run)),
                testing::ElementsAre("cpu plain", "cpu tuned", "gl fragment"))
        << run;
  }
}

TEST_F(Stored, ThePublishedTuningStillOpensWhole) {
  EXPECT_THAT(report_of("results/h100-tuning"),
              AllOf(HasSubstr("block 256×1"), HasSubstr("98.1 %"), HasSubstr("1980 MHz")));
  EXPECT_THAT(read_file("r/tables/gains.md"),
              ContainsRegex(R"(fdk cuda tuned +\| [^|]* projections 414[^|]*\| 2.9 ± 0.2 %)"));
  EXPECT_EQ(read_csv("r/figures/increment-cuda-plain-block.csv").rows.size(), 51);
}

TEST_F(Stored, ARunOfFormat1KeepsItsStudiesSweepTuningAndCeilings) {
  const std::string report = report_of("tests/stored/format-1/run");
  for (const char* row : {R"(the GPU against the CPU +\| +6 \|)", R"(CPU, 1 thread +\| +377†)",
                          R"(the length of a step +\| +10 \|)", R"(0.25 +\| +245 \| +99.8 \|)",
                          R"(A sweep of fdk +\| +4 \|)", R"(24³ +\| +11.6 \[0.450)",
                          R"(A tuning of raycast +\| +5 \|)", R"(rival -4.2 ± 7.1 %)",
                          R"(memory +\| GB/s +\| +15.4)", R"(commit +\| 95af9552bf)"}) {
    EXPECT_THAT(report, ContainsRegex(row));
  }
}

TEST_F(Stored, ARunOfFormat2KeepsItsSamplesAndComparesWithOneOfFormat1) {
  const Path run = in_sources("tests/stored/format-2/run");
  EXPECT_THAT(report_of("tests/stored/format-2/run"),
              AllOf(ContainsRegex(R"(the GPU against the CPU +\| +4 \|)"),
                    ContainsRegex(R"(A sweep of fdk +\| +4 \|)")));
  for (const Row& row : read_csv(run / "fdk.csv").rows) {
    const Timing timing = summarize_rounds(rounds_in(row));
    EXPECT_EQ(timing.samples, number_in(row, "samples"));
    EXPECT_NEAR(timing.median_ms, number_in(row, "median_ms"), 1e-5 * timing.median_ms);
  }
  const Finished compared = run_process({program_path("triptych"), "compare",
                                         in_sources("tests/stored/format-1/run"), run})
                                .value_or(Finished{});
  EXPECT_THAT(compared.output, ContainsRegex("cpu tuned +\\| 24x24x24 "));
}

TEST_F(Stored, RunsSideBySideListTheKnobsThatTheyShareOnce) {
  for (const char* run : {"laptop", "server"})
    copy(in_sources("tests/stored/format-2/run"), run, std::filesystem::copy_options::recursive);
  EXPECT_THAT(
      triptych("report laptop server --out r --print-all").output,
      HasSubstr("\n- CPU: threads 2, tile 4096×1\n- CPU tuned: threads 2, tile 4096×1\n\n"));
}

TEST_F(Stored, ARunOfFormat3KeepsItsOwnProblemAndKernels) {
  EXPECT_THAT(report_of("tests/stored/format-3/run"),
              AllOf(ContainsRegex(R"(A sweep of blur +\| +6 \|)"),
                    ContainsRegex(R"(A tuning of blur +\| +6 \|)"),
                    HasSubstr("Which knobs matter for blur cpu blur"), HasSubstr("cpu mine")));
}

TEST_F(Stored, ACacheOfFormat1KeepsItsWinner) {
  const TuningCache cache(in_sources("tests/stored/format-1/cache"));
  const TuningCache::Found found =
      cache.find({.algorithm = "raycast",
                  .variant = "cpu tuned",
                  .device = "Intel(R) Xeon(R) Processor @ 2.60GHz",
                  .size = "detector=64x64 sampling=steps size=32x32x32 view=near",
                  .driver = "OpenMP, 2 threads, AVX3",
                  .kernel_version = "6697fc1a1177"});
  EXPECT_EQ(to_string(found.knobs.value_or(Settings{})), "threads=2 tile=4096x1") << found.note;
}

}  // namespace
}  // namespace triptych
