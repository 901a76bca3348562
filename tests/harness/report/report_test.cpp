// Tables, verdicts and plots, from times that the tests make up.
#include "harness/report/analysis/claims.hpp"
#include "harness/report/figures/curves.hpp"
#include "harness/report/sections/tables.hpp"
#include "harness/report/writers/markdown.hpp"
#include "harness/studies/parser/study_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

constexpr const char* kStudy = R"(
algorithm = "raycast"
linear_axis = "projections"
series = [{ label = "C", backend = "cuda", variant = "plain" },
          { label = "F", backend = "gl", variant = "fragment" },
          { label = "G", backend = "gl", variant = "plain" },
          { label = "P", backend = "cpu", variant = "plain", threads = 1 },
          { label = "T", backend = "cpu", variant = "tuned" }]
axes = { projections = [1, 10] }
tables = [{ title = "T", rows = "projections", published = true }]
plots = [{ x = "projections" }, { name = "bars", x = "projections", style = "bars" }]
[[claims]]
text = "F is as fast as C."
time_of = { series = "F" }
over = { series = "C" }
at_most = 1.5
[[claims]]
text = "Ten take longer than one."
time_of = { projections = 10 }
over = { projections = 1 }
where = { series = "C" }
at_least = 5
[[claims]]
text = "C is 50 times as fast as the processor."
time_of = { series = "P" }
over = { series = "C" }
at_least = 50
)";

class Reporting : public InScratchFolder {
 protected:
  Reporting() {
    findings.study = parse_study({.name = "s", .text = kStudy}, "full", catalogue());
    machine.devices = {{"cuda", {}}, {"gl", {}}, {"cpu", {}}};
    for (const char* series : {"C", "F", "G"}) set_times(series, "100", "1000");
  }

  Row& row(const std::string& series, const std::string& projections) {
    std::vector<Row>& rows =
        findings.runs[0].rows["projections=" + projections + " series=" + series];
    rows.resize(1);
    return rows.front();
  }

  void set_times(const std::string& series, const std::string& one, const std::string& ten) {
    row(series, "1") = {
        {"stage", "compute"}, {"status", "ok"}, {"median_ms", one}, {"samples", "9"}};
    row(series, "10") = {
        {"stage", "compute"}, {"status", "ok"}, {"median_ms", ten}, {"samples", "9"}};
  }

  std::vector<std::string> verdicts(int claim = 0) {
    std::vector<std::string> texts;
    for (const Verdict& verdict :
         judge(findings.study.claims.at(claim), findings.study, findings.runs[0])) {
      texts.push_back(to_string(verdict.outcome) + ": " + verdict.evidence);
    }
    return texts;
  }

  Findings findings{.runs = std::vector<Measured>(1)};
  MachineRecord& machine = findings.runs[0].machine;
};

using testing::StartsWith;

TEST_F(Reporting, AClaimHoldsOnlyIfEveryPairClearlyDoes) {
  EXPECT_THAT(verdicts(), ElementsAre(StartsWith("holds: the ratio of compute time is 1.00;")));
  set_times("F", "100", "2000");
  EXPECT_THAT(verdicts(), ElementsAre(AllOf(StartsWith("does not hold"), HasSubstr("1 of 2"))));
  set_times("F", "100", "1510");
  EXPECT_THAT(verdicts(), ElementsAre(AllOf(StartsWith("cannot tell"), HasSubstr("uncertainty"))));
  set_times("F", "100", "2000");
  row("F", "10")["spread_ms"] = "1500";
  EXPECT_THAT(verdicts(), ElementsAre(StartsWith("cannot tell")));
}

TEST_F(Reporting, SoftwareOrAnotherGpuOrAWrongResultTellsNothing) {
  row("C", "10")["device"] = "a larger one";
  EXPECT_THAT(verdicts(1), ElementsAre("cannot tell: its cases ran on unlike devices"));
  row("F", "1")[kCardCell] = "another";
  EXPECT_THAT(verdicts(), ElementsAre("cannot tell: CUDA and OpenGL ran on different GPUs"));
  machine.devices["gl"].software = true;
  EXPECT_THAT(verdicts(), ElementsAre(StartsWith("cannot tell: OpenGL ran in software")));
  row("C", "1")["status"] = "wrong";
  EXPECT_THAT(verdicts(1), ElementsAre("cannot tell: a case of C has the status wrong"));
}

TEST_F(Reporting, AScaledTimeSupportsNoClaimAboutItsOwnAxis) {
  EXPECT_THAT(verdicts(1), ElementsAre(StartsWith("holds")));
  row("C", "10")["extrapolated"] = "true";
  EXPECT_THAT(verdicts(1), ElementsAre(AllOf(StartsWith("cannot tell"), HasSubstr("`exact`"))));
  EXPECT_THAT(verdicts(0), ElementsAre(AllOf(StartsWith("holds"), HasSubstr("†"))));
}

TEST_F(Reporting, ATimeScaledFromFewViewsIsTrustedLess) {
  set_times("F", "100", "1700");
  row("F", "10")["extrapolated"] = "true";
  row("F", "10")["note"] = "3D texture; scaled from 41 projections";
  EXPECT_THAT(verdicts(), ElementsAre(StartsWith("does not hold")));
  row("F", "10")["note"] = "3D texture; scaled from 3 projections";
  EXPECT_THAT(verdicts(), ElementsAre(StartsWith("cannot tell")));
}

TEST_F(Reporting, ACardWithSlowFragmentShadersGetsASecondVerdict) {
  machine.devices["gl"].traits["fragment_slowdown"] = 42;
  set_times("F", "4200", "42000");
  EXPECT_THAT(verdicts(), ElementsAre(AllOf(StartsWith("does not hold"), HasSubstr("42 times")),
                                      StartsWith("holds")));
  EXPECT_EQ(verdicts(1).size(), 1);
}

TEST_F(Reporting, AGpusLeadIsAlsoJudgedAgainstTheBestCpuCode) {
  set_times("P", "9000", "90000");
  set_times("T", "300", "3000");
  EXPECT_THAT(verdicts(2),
              ElementsAre(StartsWith("holds: the ratio of compute time is 90.0"),
                          StartsWith("does not hold: the ratio of compute time is 3.00")));
}

TEST_F(Reporting, AStageThatTunedCodeHasFusedTakesAtMostAllItsTime) {
  findings.study.claims.at(2).stage = "repack";
  const auto verdict_with = [&](const char* tuned_ms) {
    set_times("T", tuned_ms, tuned_ms);
    for (const char* projections : {"1", "10"}) row("C", projections)["stage"] = "repack";
    return verdicts(2).at(1);
  };
  EXPECT_THAT(verdict_with("300"), AllOf(StartsWith("does not hold"), HasSubstr("no repack time")));
  EXPECT_THAT(verdict_with("900000"), StartsWith("cannot tell"));
}

TEST_F(Reporting, ThrottlingIsNamedWhereItCouldExplainAVerdict) {
  machine.devices["gl"].limits.core_mhz = 1980;
  set_times("F", "100", "2000");
  row("F", "10").insert({{"throttled", "power"}, {"core_mhz", "705"}});
  EXPECT_THAT(verdicts(), ElementsAre(AllOf(StartsWith("cannot tell"), HasSubstr("2.00‡"),
                                            HasSubstr("F was throttled by power, to 705 MHz"))));
  row("F", "10")["core_mhz"] = "1900";
  EXPECT_THAT(verdicts(), ElementsAre(AllOf(StartsWith("does not hold"), HasSubstr("2.00‡"))));
}

TEST_F(Reporting, ATableSetsMeasuredBesidePublished) {
  findings.study.published_stage = "compute";
  findings.published =
      Published("card,series,projections,seconds\nOld,C,10,45.5\n", catalogue().front());
  row("C", "10")["extrapolated"] = "true";
  row("F", "1")["status"] = "wrong";
  EXPECT_EQ(to_markdown(make_tables(findings, findings.study.tables.front())),
            "**T** (compute time in s)\n\n"
            "| projections |     C |     F |     G |        C, Old |\n"
            "| ----------- | ----: | ----: | ----: | ------------: |\n"
            "| 1           | 0.100 | wrong | 0.100 |             – |\n"
            "| 10          | 1.00† |  1.00 |  1.00 | 45.5 (45.5×†) |\n");
}

TEST_F(Reporting, MachinesStandSideBySide) {
  Measured server = findings.runs.front();
  findings.runs.front().name = "laptop";
  server.name = "server";
  server.rows.at("projections=10 series=C").front()["median_ms"] = "250";
  std::erase_if(server.rows, [](const auto& point) { return !point.first.ends_with("C"); });
  findings.runs.push_back(server);
  const Table table = std::get<Table>(make_tables(findings, findings.study.tables.front()).at(0));
  EXPECT_THAT(table.rows[0],
              ElementsAre("projections", "C, laptop", "F, laptop", "G, laptop", "C, server"));
  EXPECT_THAT(table.rows[2], ElementsAre("10", "1000", "1000", "1000", "250"));
}

TEST_F(Reporting, AFigureHasItsDataErrorBarsAndOneColourForEachBackend) {
  row("G", "10")["spread_ms"] = "80";
  const Drawing drawing = to_drawing(make_figure(findings, findings.study.plots.front()));
  EXPECT_THAT(format_csv(drawing.data),
              HasSubstr(",G,gl,projections,10,compute time (ms),1000,80,false,false,false\n"));
  EXPECT_THAT(drawing.script, AllOf(HasSubstr("10 1000 40 0 0\n"), HasSubstr("yerrorbars")));
  for (const char* curve :
       {"linetype 2 [^\n]*title 'C'", "linetype 3 [^\n]*title 'F'", "linetype 3 [^\n]*title 'G'"}) {
    EXPECT_THAT(drawing.script, testing::ContainsRegex(curve));
  }
}

TEST_F(Reporting, TextStaysTextInGnuplot) {
  const std::string awkward = "it's `touch ran` \"100%s\" @x_1\nsystem('touch ran')";
  for (const PlotSpec& plot : findings.study.plots) {
    Figure figure = make_figure(findings, plot);
    figure.title = figure.hardware = figure.panels.front() = awkward;
    figure.curves.front().label = figure.ticks.front().label = awkward;
    if (!draw(to_drawing(figure), ".")) GTEST_SKIP() << "gnuplot is not installed";
    EXPECT_FALSE(std::filesystem::exists("ran"));
    EXPECT_THAT(read_file(figure.name + ".svg"), HasSubstr("it's `touch ran` \"100%s\" @x_1"));
    EXPECT_THAT(read_file(figure.name + ".png"), StartsWith("\x89PNG"));
  }
}

}  // namespace
}  // namespace triptych
