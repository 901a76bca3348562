// Ctrl-C, a kill, a full disk and too little memory lose nothing.
#include <fmt/core.h>

#include "harness/tables/csv.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Mishap = InScratchFolder;
using std::filesystem::exists;

constexpr const char* kManyCases =
    "triptych sweep increment --backend cpu --size 100:129 --budget 0.01 --out r";

void expect_many_cases_once_each() {
  std::vector<std::string> sizes;
  for (int side = 100; side <= 129; ++side) sizes.push_back(fmt::format("{0}x{0}", side));
  EXPECT_THAT(column("r/increment.csv", "size"), testing::UnorderedElementsAreArray(sizes));
  EXPECT_EQ(read_csv("r/increment.csv").rows.size(), 6 * sizes.size());
}

TEST_F(Mishap, ASweepKilledAtAnyMomentResumesWithEveryRowOnce) {
  std::string kept;
  int status = -1;
  for (double seconds = 0.01; status != 0; seconds *= 1.15) {
    const Finished run = shell(fmt::format("timeout -s KILL {} {}; exit $?", seconds, kManyCases));
    status = run.status;
    ASSERT_THAT(status, testing::AnyOf(0, 137)) << run.complaints;
    if (!exists("r/increment.csv")) continue;
    EXPECT_EQ(read_csv("r/increment.csv").rows.size() % 6, 0);
    ASSERT_THAT(read_file("r/increment.csv"), testing::StartsWith(kept));
    kept = read_file("r/increment.csv");
  }
  expect_many_cases_once_each();
}

TEST_F(Mishap, AFullDiskIsAClearErrorAndKeepsEarlierRows) {
  const Finished full = shell(std::string("ulimit -f 8; ") + kManyCases);
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.complaints,
              AllOf(HasSubstr("r/increment.csv: cannot write"), HasSubstr("make room")));
  EXPECT_THAT(column("r/increment.csv", "status"),
              AllOf(testing::Each("ok"), Not(testing::IsEmpty())));
  const std::string kept = read_file("r/increment.csv");
  EXPECT_THAT(triptych("report r --print-all").output, HasSubstr("The run is unfinished"));

  ASSERT_EQ(shell(kManyCases).status, 0);
  EXPECT_THAT(read_file("r/increment.csv"), testing::StartsWith(kept));
  expect_many_cases_once_each();
  EXPECT_THAT(read_file("r/report.md"), Not(HasSubstr("unfinished")));
}

// As at a terminal, once the shell's `condition` holds. It may name the process as $job.
Finished press_ctrl_c(const std::string& command, const std::string& condition) {
  return shell(fmt::format(R"(
    env --default-signal=INT {} & job=$!
    until {}; do kill -0 $job || exit 1; sleep 0.02; done
    kill -INT $job; wait $job)",
                           command, condition));
}

constexpr int kInterrupted = 130;

TEST_F(Mishap, CtrlCKeepsTheOldOutputAndLeavesNoDraft) {
  make_folder("out");
  write_file("out/p.npy", "the old output");
  const Finished run = press_ctrl_c(
      "triptych run raycast --backend cpu --size 32 --detector 64 --projections 20000 "
      "--memory-limit 1M -o out/p.npy",
      "find -L /proc/$(pgrep -P $job)/fd -type f -links 0 -size +64k | grep -q .");
  EXPECT_EQ(run.status, kInterrupted) << run.complaints;
  EXPECT_EQ(shell("ls -A out; cat out/p.npy").output, "p.npy\nthe old output");
}

TEST_F(Mishap, CtrlCKeepsTheTuningsThatEnded) {
  const Finished tuning =
      press_ctrl_c("triptych_faulty tune increment --size 8:1000 --nap 4,40 --doze 2 --out r",
                   "grep -qs 9x9 r/tuning/*.csv");
  EXPECT_EQ(tuning.status, kInterrupted) << tuning.complaints;
  EXPECT_THAT(run_beside("triptych_faulty", "run increment --size 8 --doze 2").output,
              HasSubstr("nap=4 "));
  EXPECT_THAT(triptych("report r --print-all").output,
              AllOf(HasSubstr("nap 4"), HasSubstr("unfinished")));
}

TEST_F(Mishap, ACaseThatIsOutOfMemoryIsARowAndTheRestGoOn) {
  for (const std::string limit : {"-v", "-d"}) {
    const Finished run = shell(
        fmt::format("ulimit {0} 1000000; OMP_NUM_THREADS=2 triptych sweep increment --backend cpu "
                    "--size 8,20000,9 --budget 0 --out r{0}",
                    limit));
    const Path table = "r" + limit + "/increment.csv";
    ASSERT_EQ(run.status, 0) << run.complaints;
    EXPECT_THAT(column(table, "status"), ElementsAre("ok", "unsupported", "ok"));
    EXPECT_THAT(column(table, "note").at(1), HasSubstr("needs 1.49 GiB of host memory"));
  }
}

}  // namespace
}  // namespace triptych
