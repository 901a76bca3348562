// The report's opening, and what a terminal gets of it.
#include "backends/support/text.hpp"
#include "harness/report/composition.hpp"
#include "harness/tables/csv.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

class Opening : public InScratchFolder {
 protected:
  static Finished sweep(const std::string& flags) {
    return triptych("sweep increment --backend cpu --budget 0 --out r " + flags);
  }
};

TEST_F(Opening, TheSummaryComesFirstAndTheContentsNameEverySection) {
  ASSERT_EQ(sweep("--size 8,64").status, 0);
  const std::string report = read_file("r/report.md");
  EXPECT_LT(report.find("## Summary"), report.find("**Contents**"));
  EXPECT_LT(report.find("**Contents**"), report.find("## Machine"));
  EXPECT_THAT(report, AllOf(HasSubstr("3. [A sweep of increment](#s3)"),
                            HasSubstr("<a id=\"s3\"></a>\n\n## A sweep of increment")));
  EXPECT_THAT(read_file("r/tables/overview.md"), HasSubstr("| increment | size 64² "));
}

TEST_F(Opening, ItHasTheNotesOfEachRunAsPlainText) {
  ASSERT_EQ(sweep("--size 8").status, 0);
  EXPECT_THAT(read_file("r/report.md"), Not(HasSubstr("Notes:")));
  std::filesystem::copy("r", "other", std::filesystem::copy_options::recursive);
  write_file("r/report-notes.txt", "The host was shared.\r\n\r\n  <b>50 %</b> \r\n");
  ASSERT_EQ(triptych("report r other --out both").status, 0);
  const std::string report = read_file("both/report.md");
  EXPECT_LT(report.find("- r: The host was shared.\n- r: "), report.find("**Contents**"));
  EXPECT_THAT(read_file("both/report.html"), HasSubstr("r: &lt;b&gt;50 %&lt;/b&gt;</li>"));
}

TEST_F(Opening, TheOverviewHasAPanelForEachRunWithATime) {
  ASSERT_EQ(sweep("--size 8").status, 0);
  for (const char* run : {"laptop", "server"})
    std::filesystem::copy("r", run, std::filesystem::copy_options::recursive);
  ASSERT_EQ(triptych("tune increment --backend cpu --size 8 --time-limit 1 --out tuning").status,
            0);
  ASSERT_EQ(triptych("report laptop tuning server --out all").status, 0);
  EXPECT_THAT(read_file("all/figures/overview.gp"),
              AllOf(HasSubstr("'laptop'"), HasSubstr("'server'"), Not(HasSubstr("tuning"))));
  EXPECT_THAT(read_file("all/figures/column/overview.gp"), HasSubstr("increment, laptop"));
  EXPECT_THAT(read_file("all/tables/overview.md"),
              HasSubstr("no time for these problems in tuning"));
}

TEST_F(Opening, ATerminalGetsAScreenfulUnlessItAsksForAll) {
  const Finished run = sweep("--variant plain --size 1:40:1");
  EXPECT_EQ(split(trim(run.output), '\n').size(), 20);
  EXPECT_THAT(run.output, HasSubstr("more lines; --print-all prints the whole report."));
  EXPECT_LT(split(run.complaints, '\n').size(), 16);
  EXPECT_THAT(run.complaints, HasSubstr("The report is r/report.html"));
  EXPECT_THAT(triptych("report r --print-all").output,
              AllOf(HasSubstr("## Machine"), HasSubstr("| 40² ")));
}

TEST_F(Opening, SpeedupsAreOverTheChosenBaseline) {
  ASSERT_EQ(triptych("sweep fdk --backend cpu --size 8 --detector 16 --budget 0 --out r").status,
            0);
  const std::vector<std::string> times = column("r/fdk.csv", "median_ms");
  const double plain_over_tuned = parse_number(times.at(0)) / parse_number(times.at(1));
  const auto speedup = [](int row) {
    return number_in(read_csv("r/figures/fdk-variants-speedup.csv").rows.at(row), "value");
  };
  EXPECT_NEAR(speedup(1) / plain_over_tuned, 1, 1e-4);
  ASSERT_EQ(shell("triptych report r --baseline 'cpu tuned'").status, 0);
  EXPECT_NEAR(speedup(0) * plain_over_tuned, 1, 1e-4);
  EXPECT_THAT(
      triptych("report r --baseline cuda").complaints,
      HasSubstr("no series 'cuda' can be compared here; choose from 'cpu plain', 'cpu tuned'"));
}

// There, every series of cpu `tuned` has a rate or a count of iterations of its own.
TEST(Overview, ASeriesThatDoesOtherWorkDoesNotStandForItsVariant) {
  const std::vector<StoredRun> runs = open_runs({Path(TRIPTYCH_ROOT) / "results/h100"});
  std::set<std::string> tables;
  for (const Block& block : compose(runs, catalogue(), "cpu tuned").document) {
    if (const auto* table = std::get_if<Table>(&block)) tables.insert(table->name);
  }
  EXPECT_TRUE(tables.contains("hologram-traps-speedup"));
  EXPECT_FALSE(tables.contains("hologram-rate-speedup"));
}

TEST_F(Opening, OfTinyProblemsTooTheOverviewShowsTheLargest) {
  ASSERT_EQ(sweep("--size 4,8").status, 0);
  EXPECT_THAT(read_file("r/tables/overview.md"), HasSubstr("| increment | size 8² "));
}

// SART does the same work with every subset, and the default subset is 1.
TEST_F(Opening, OfProblemsOfOneSizeTheOverviewShowsTheDefault) {
  const std::string sart = "sweep sart --backend cpu --size 8 --detector 16 --projections 12";
  ASSERT_EQ(triptych(sart + " --subset 6,4,3,2,1 --iterations 1 --budget 0 --out r").status, 0);
  EXPECT_THAT(read_file("r/tables/overview.md"), Not(HasSubstr("subset")));
}

TEST(Overview, EachTimeIsThatOfTunedOnOneProblem) {
  const Path folder = Path(TRIPTYCH_ROOT) / "results/h100";
  const Composition report = compose(open_runs({folder}), catalogue());
  const auto& figure = std::get<Drawing>(*std::ranges::find_if(
      report.document, [](const Block& block) { return std::holds_alternative<Drawing>(block); }));
  std::map<std::string, std::string> shown;
  for (const Row& row : figure.data.rows) {
    if (cell(row, "algorithm") == "fdk") shown[cell(row, "backend")] = cell(row, "median_ms");
  }
  std::map<std::string, std::set<std::string>> stored;
  for (const Row& row : read_csv(folder / "fdk-backprojection.csv").rows) {
    const bool is_usual = cell(row, "variant") == "tuned" && cell(row, "interpolation") == "linear";
    if (is_usual && cell(row, "stage") == "compute") {
      stored[cell(row, "backend")].insert(cell(row, "median_ms"));
    }
  }
  for (const char* backend : {"cpu", "cuda", "gl"}) {
    EXPECT_THAT(stored[backend], testing::Contains(shown[backend])) << backend;
  }
}

}  // namespace
}  // namespace triptych
