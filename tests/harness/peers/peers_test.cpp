// The scripts in harness/peers, with whichever peers are installed, and the report on their rows.
#include "harness/tables/csv.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using testing::ContainsRegex;

class Peers : public InScratchFolder {
 protected:
  static Finished python(const std::string& arguments) {
    // The build has the package beside the program.
    return shell("PYTHONPATH='" TRIPTYCH_ROOT
                 "':\"$(dirname \"$(command -v triptych)\")/python\" python3 -B " +
                 arguments);
  }

  static bool has(const std::string& packages) {
    return python("-c 'import " + packages + "'").status == 0;
  }

  static Finished contest(const std::string& peers) {
    return python("-m harness.peers --scale quick --budget 0.01 --out r " + peers);
  }
};

TEST_F(Peers, AReportSetsOursAgainstThePeersFastestRightAnswer) {
  ASSERT_EQ(triptych("devices --out r").status, 0);
  write_file("r/peers.csv", R"(peer,problem,program,backend,status,median_ms,error,note
other,<b>,Slow,,ok,90,0.5,
other,<b>,Quick,,ok,30,0.25,
other,<b>,Hasty,,wrong,1,7,
other,<b>,Broken,,failed,,,out of memory
other,<b>,Triptych cpu tuned,cpu,ok,12,0.125,
)");
  const std::string report = triptych("report r --print-all").output;
  EXPECT_THAT(triptych("report r").output,
              ContainsRegex("Quick .* cpu .* 30.0 ms .* 12.0 ms .* 2.50"));
  EXPECT_THAT(report, ContainsRegex("Triptych cpu tuned +\\| +12.0 ms \\| +0.125 \\| +2.50 \\|"));
  EXPECT_THAT(report, ContainsRegex("Hasty +\\| +wrong \\| +7 \\|"));
  EXPECT_THAT(report, HasSubstr("out of memory"));
  EXPECT_THAT(read_file("r/report.html"), HasSubstr("&lt;b&gt;"));

  write_file("r/peers.csv", "name,telephone\n");
  EXPECT_THAT(triptych("report r").complaints, HasSubstr("is not a table of peers"));
}

TEST_F(Peers, ANoteThatAProgramsRowsShareStandsOnce) {
  ASSERT_EQ(triptych("devices --out r").status, 0);
  write_file("r/peers.csv", R"(peer,problem,program,stage,status,median_ms,note
other,small,Exact,compute,ok,1,does more work
other,large,Exact,compute,ok,2,does more work
other,small,Greedy,compute,ok,1,
other,large,Greedy,compute,failed,,out of memory
)");
  ASSERT_EQ(triptych("report r").status, 0);
  EXPECT_THAT(read_file("r/report.md"),
              HasSubstr("Notes:\n\n- Exact, with the data on the device: does more work\n"
                        "- Greedy, large: out of memory\n"));
}

TEST_F(Peers, StartingARunLeavesAnEarlierOneAsItIs) {
  ASSERT_EQ(triptych("sweep increment --backend cpu --size 8 --budget 0 --out r").status, 0);
  const std::string manifest = read_file("r/run.json");
  EXPECT_EQ(triptych("devices --out r").status, 0);
  EXPECT_EQ(read_file("r/run.json"), manifest);
  EXPECT_THAT(run_beside("triptych_faulty", "devices --out r").complaints,
              HasSubstr("another build"));
}

TEST_F(Peers, TheRefereeGivesNoTimeToAWrongAnswer) {
  if (!has("triptych, scipy")) GTEST_SKIP() << "python3 lacks the package or SciPy";
  const Finished run = python("-m unittest tests.harness.peers.referee_test");
  EXPECT_EQ(run.status, 0) << run.complaints;
}

TEST_F(Peers, OneThatFailsToSetUpDoesNotStopTheOthers) {
  if (!has("triptych, scipy, cv2")) GTEST_SKIP() << "python3 lacks the package, SciPy or OpenCV";
  write_file("astra.py", "raise MemoryError('no room')");
  const Finished run = contest("astra opencv");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.complaints, HasSubstr("Setting up astra failed: MemoryError('no room')"));
  EXPECT_THAT(run.output, HasSubstr("OpenCV"));
}

TEST_F(Peers, OneThatIsInstalledAndLacksAPackageIsNotSkipped) {
  if (!has("triptych, scipy")) GTEST_SKIP() << "python3 lacks the package or SciPy";
  write_file("pygrappa.py", "import nowhere");
  const Finished run = contest("pygrappa");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.complaints, HasSubstr("it needs the Python package nowhere"));
}

TEST_F(Peers, EachGetsItsAnswersRightOrIsSkippedByName) {
  if (!has("triptych, scipy, cv2")) GTEST_SKIP() << "python3 lacks the package, SciPy or OpenCV";
  const Finished run = contest("");
  ASSERT_EQ(run.status, 0) << run.complaints << run.output;
  std::vector<std::string> entered;
  for (const Row& row : read_csv("r/peers.csv").rows) {
    entered.push_back(cell(row, "peer"));
    const bool may_miss = cell(row, "backend").empty() && cell(row, "algorithm") == "morphon" &&
                          cell(row, "problem").ends_with("uneven brightness");
    if (!may_miss) {
      EXPECT_EQ(cell(row, "status"), "ok") << cell(row, "program") << ", " << cell(row, "problem");
    }
  }
  for (const std::string peer :
       {"astra", "opencv", "plastimatch", "pygrappa", "pytorch", "simpleitk", "slmsuite"}) {
    const bool skipped = run.complaints.find("Skipping " + peer) != std::string::npos;
    EXPECT_NE(std::ranges::count(entered, peer) > 0, skipped) << peer;
  }
  EXPECT_THAT(contest("nobody").complaints, HasSubstr("there is no peer nobody"));
}

}  // namespace
}  // namespace triptych
