// What earlier versions stored must open whole in this one.
#include "harness/io/csv.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Stored = InScratchFolder;

TEST_F(Stored, ThePublishedRunStillOpensWhole) {
  const Path run = Path(TRIPTYCH_ROOT) / "results/h100";
  if (!exists(run)) GTEST_SKIP() << "the tests run away from their sources";
  const Finished report =
      run_process({program_path("triptych"), "report", run, "--out", "r"}).value_or(Finished{});
  EXPECT_EQ(report.status, 0) << report.complaints;
  EXPECT_THAT(report.output, AllOf(HasSubstr("99.8 ("), Not(HasSubstr("Not measured"))));
}

TEST_F(Stored, ThePublishedTuningStillOpensWhole) {
  const Path run = Path(TRIPTYCH_ROOT) / "results/h100-tuning";
  if (!exists(run)) GTEST_SKIP() << "the tests run away from their sources";
  const Finished report =
      run_process({program_path("triptych"), "report", run, "--out", "r"}).value_or(Finished{});
  EXPECT_THAT(report.output,
              AllOf(HasSubstr("block 128×2"), HasSubstr("97.5 %"), HasSubstr("1980 MHz")));
  EXPECT_EQ(read_csv("r/figures/raycast-cuda-atlas-block.csv").rows.size(), 51);
}

}  // namespace
}  // namespace triptych
