// Tables of rates and of other stages, and claims about ceilings, from times that the tests make
// up.
#include "harness/report/analysis/claims.hpp"
#include "harness/report/sections/tables.hpp"
#include "harness/studies/parser/study_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

constexpr const char* kRatesStudy = R"(
algorithm = "fdk"
published_stage = "back-project"
series = [{ label = "C", backend = "cpu", variant = "plain" },
          { label = "T", backend = "cpu", variant = "tuned", where = { projections = 8 } }]
axes = { size = 1000, projections = [8, 16] }
[[tables]]
stage = "back-project"
rows = ["series", "projections"]
published = true
[[claims]]
text = "Memory is the limit."
stage = "back-project"
share_of = "memory"
where = { series = "C", projections = 8 }
at_least = 0.6
)";

class Rates : public testing::Test {
 protected:
  Rates() {
    findings.study = parse_study({.name = "s", .text = kRatesStudy}, "full", catalogue());
    findings.published =
        Published("card,series,stage,projections,seconds\nOld,C,,8,4\nOld,C,upload,8,3\n",
                  *findings.study.algorithm);
    findings.runs[0].machine.devices["cpu"].traits = {{"memory_gb_s", 100}};
    const auto row = [](const char* stage, const char* ms) {
      return Row{{"stage", stage},     {"status", "ok"}, {"median_ms", ms},
                 {"throughput", "8"},  {"samples", "9"}, {"phantom_error", "0.25"},
                 {"memory_gb_s", "70"}};
    };
    findings.runs[0].rows["projections=8 series=C size=1000x1000x1000"] = {
        row("upload", "100"), row("compute", "1000"), row("back-project", "500")};
  }

  Cells first_line() {
    return std::get<Table>(make_tables(findings, findings.study.tables[0]).front()).rows.at(1);
  }

  Findings findings{.runs = std::vector<Measured>(1)};
};

TEST_F(Rates, ASeriesMayKeepToSomePoints) {
  EXPECT_EQ(findings.study.points().size(), 3);
}

TEST_F(Rates, ATableShowsAQualityFigureAndAnyPublishedStage) {
  findings.study.tables[0].beside = "phantom_error";
  EXPECT_THAT(first_line(), ElementsAre("C", "8", "0.500 [0.250]", "4 (8.00×)"));
  findings.study.tables[0].stage = "upload";
  EXPECT_THAT(first_line(), ElementsAre("C", "8", "0.100 [0.250]", "3 (30.0×)"));
}

TEST_F(Rates, ATableShowsCountsOrWorkPerSecond) {
  findings.study.tables[0].per_second = "projections";
  EXPECT_THAT(first_line(), ElementsAre("C", "8", "16.0", "2.00 (8.00×)"));
  findings.study.tables[0].per_second = kWork;  // 8 views into 10⁹ voxels
  EXPECT_THAT(first_line(), ElementsAre("C", "8", "16.0", "2.00 (8.00×)"));
}

TEST_F(Rates, ATableMayHaveARowForEachStageAndShowSpeedUps) {
  TableSpec& table = findings.study.tables[0];
  table.stages = {"upload", "back-project"};
  const auto lines = [&] { return std::get<Table>(make_tables(findings, table).front()).rows; };
  EXPECT_THAT(lines().at(1), ElementsAre("upload", "C", "8", "100", "3000 (30.0×)"));
  EXPECT_THAT(lines().at(2), ElementsAre("back-project", "C", "8", "500", "4000 (8.00×)"));

  table.percent_of = "back-project";
  EXPECT_THAT(lines().at(1), ElementsAre("upload", "C", "8", "20.0", "75.0"));
  table.percent_of = "";

  findings.runs[0].rows["projections=8 series=T size=1000x1000x1000"] = {
      {{"stage", "upload"}, {"status", "ok"}, {"median_ms", "25"}}};
  table.speedup_over = "C";
  EXPECT_THAT(lines().at(2), ElementsAre("upload", "T", "8", "4.00", "–"));
}

TEST_F(Rates, AClaimMayBeOfAShareOfACeiling) {
  const auto verdict = [&] {
    return judge(findings.study.claims[0], findings.study, findings.runs[0]).front();
  };
  EXPECT_EQ(verdict().outcome, Outcome::holds);
  EXPECT_THAT(verdict().evidence, HasSubstr("memory ceiling in use is 0.700"));
  auto& traits = findings.runs[0].machine.devices["cpu"].traits;
  traits["memory_gb_s"] = 200;
  EXPECT_EQ(verdict().outcome, Outcome::does_not_hold);
  traits.clear();
  EXPECT_EQ(verdict().outcome, Outcome::cannot_tell);
}

}  // namespace
}  // namespace triptych
