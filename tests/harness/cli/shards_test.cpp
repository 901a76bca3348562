// A run that several processes share, end to end.
#include "backends/support/text.hpp"
#include "harness/results/manifest.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Shards = InScratchFolder;
using std::filesystem::exists;
using testing::UnorderedElementsAre;

std::string shared_sweep(const std::string& flags) {
  return "triptych sweep increment --backend cpu --size 1:5 --threads 1,2 --budget 0 " + flags;
}

std::size_t count_cases(const std::string& variables, const std::string& flags = "") {
  const std::string listing = shell(variables + " " + shared_sweep("--dry-run " + flags)).output;
  return std::ranges::count(listing, '\n');
}

TEST_F(Shards, TwoRanksOfOpenMpiShareASweepAndTheLastWritesTheReport) {
  if (!is_installed("mpirun")) GTEST_SKIP() << "Open MPI is not installed";
  const Finished run =
      shell("mpirun --allow-run-as-root --oversubscribe -n 2 " + shared_sweep("--out r"));
  ASSERT_EQ(run.status, 0) << run.complaints;
  EXPECT_THAT(column("r/shard-0-of-2/increment.csv", "size"),
              ElementsAre("1x1", "1x1", "3x3", "3x3", "5x5", "5x5"));
  EXPECT_THAT(column("r/shard-1-of-2/increment.csv", "size"),
              ElementsAre("2x2", "2x2", "4x4", "4x4"));
  EXPECT_EQ(column("r/increment.csv", "size").size(), 10);
  EXPECT_EQ(run.output.find("## A sweep"), run.output.rfind("## A sweep"));
  EXPECT_THAT(run.output, testing::ContainsRegex("1².*2².*3².*4².*5²"));
  EXPECT_THAT(read_file("r/report.md"), Not(HasSubstr("not whole")));
}

TEST_F(Shards, EveryLauncherIsKnownButABatchScriptIsNone) {
  EXPECT_EQ(count_cases("PMI_RANK=1 PMI_SIZE=2 MPI_LOCALRANKID=1"), 4);
  const std::string batch = "SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_NTASKS=5";
  EXPECT_EQ(count_cases(batch), 10);
  EXPECT_EQ(count_cases(batch + " SLURM_STEP_NUM_TASKS=5"), 2);
  EXPECT_EQ(count_cases(batch + " SLURM_STEP_NUM_TASKS=5", "--shard 0/1"), 10);
  EXPECT_EQ(count_cases("", "--shard 9/10"), 1);
}

TEST_F(Shards, AReportNamesThoseThatAreMissingOrUnfinished) {
  ASSERT_EQ(
      shell(shared_sweep("--shard 1/4 --out r") + " && " + shared_sweep("--shard 2/4 --out r"))
          .status,
      0);
  EXPECT_FALSE(exists("r/report.md"));
  Manifest cut_off = read_manifest("r/shard-2-of-4");
  cut_off.unfinished = true;
  write_manifest("r/shard-2-of-4", cut_off);

  const Finished report = triptych("report r");
  for (const std::string& text : {report.complaints, read_file("r/report.html")}) {
    EXPECT_THAT(text, AllOf(HasSubstr("Missing: shards 0, 3 of 4."),
                            HasSubstr("Unfinished: shard 2 of 4.")));
  }
  EXPECT_THAT(column("r/increment.csv", "size"), UnorderedElementsAre("2x2", "2x2", "3x3", "3x3"));
}

TEST_F(Shards, ThoseOfOneCommandJoinFromAnyFolders) {
  ASSERT_EQ(
      shell(shared_sweep("--shard 0/2 --out a") + " && " + shared_sweep("--shard 1/2 --out b"))
          .status,
      0);
  const Finished report = triptych("report b a/shard-0-of-2 --out joined");
  EXPECT_THAT(report.complaints, Not(HasSubstr("Missing")));
  EXPECT_EQ(column("joined/increment.csv", "size").size(), 10);
}

TEST_F(Shards, AStudyJoinsEvenWithMoreShardsThanCases) {
  write_file("mine.toml", "algorithm = 'increment'\naxes = { size = [8, 9] }");
  const Finished run = shell(
      "for k in 0 1 2; do triptych reproduce mine.toml --backend cpu --budget 0 --shard $k/3 --out "
      "r || exit; done");
  ASSERT_EQ(run.status, 0) << run.complaints;
  EXPECT_THAT(run.output, testing::ContainsRegex("8².*9²"));
}

TEST_F(Shards, ThoseOfDifferentCommandsNeverMix) {
  ASSERT_EQ(shell(shared_sweep("--shard 0/2 --out r")).status, 0);
  for (const char* other : {"--shard 0/2 --seed 2", "--shard 1/2 --cache cold"}) {
    EXPECT_THAT(shell(shared_sweep(other) + " --out r").complaints,
                HasSubstr("dealt from other cases"));
  }
  ASSERT_EQ(shell(shared_sweep("--shard 1/2 --seed 2 --out s") + " && mv s/shard-1-of-2 r").status,
            0);
  EXPECT_THAT(triptych("report r").complaints, HasSubstr("Dealt from other cases"));
}

TEST_F(Shards, ARunKeepsItsNumberOfShards) {
  ASSERT_EQ(
      shell(shared_sweep("--shard 0/2 --out two") + " && " + shared_sweep("--out whole")).status,
      0);
  EXPECT_THAT(shell(shared_sweep("--shard 0/3 --out two")).complaints,
              HasSubstr("it has shard-0-of-2"));
  EXPECT_THAT(shell(shared_sweep("--out two")).complaints, HasSubstr("it has shard-0-of-2"));
  EXPECT_THAT(shell(shared_sweep("--shard 0/2 --out whole")).complaints,
              HasSubstr("not made in shards"));
  EXPECT_THAT(shell(shared_sweep("--shard 2/2")).complaints, HasSubstr("K counts from 0"));
  EXPECT_THAT(shell(shared_sweep("--shard 2")).complaints, HasSubstr("is not K/N"));
}

}  // namespace
}  // namespace triptych
