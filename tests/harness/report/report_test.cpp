// Tables and verdicts, from times that the tests make up.
#include "harness/report/analysis/claims.hpp"
#include "harness/report/sections/claim_summary.hpp"
#include "harness/report/sections/tables.hpp"
#include "harness/report/writers/markdown.hpp"
#include "tests/harness/report/made_up_times.hpp"

namespace triptych {
namespace {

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

TEST_F(Reporting, TheSummarySortsClaimsByVerdictAndGivesTheReasonsOfOpenOnes) {
  ClaimSummary summary;
  const auto judge_on = [&](const std::string& run) {
    for (const Claim& claim : findings.study.claims) {
      summary.add("s", run, {.verdicts = judge(claim, findings.study, findings.runs[0])});
    }
  };
  judge_on("old");
  set_times("F", "100", "1510");
  judge_on("new");
  EXPECT_THAT(to_terminal(summary.counts()),
              AllOf(HasSubstr("Claims on old: 2 hold, 0 do not hold, and 1 stay open."),
                    HasSubstr("Claims on new: 1 hold, 0 do not hold, and 2 stay open."),
                    HasSubstr("better code: 0 hold, 0 do not hold, and 1 stay open.")));
  const Document details = summary.details();
  EXPECT_THAT(std::get<Table>(details.at(0)).rows.at(1),
              ElementsAre("s", "Ten take longer than one.", "at least 5", "10.0", "10.0"));
  EXPECT_THAT(std::get<Table>(details.at(2)).rows.at(1),
              ElementsAre("s", "F is as fast as C.", "at most 1.5", "1.00: holds",
                          "1.00 to 1.51: uncertain by up to 3 %"));
  EXPECT_THAT(std::get<List>(details.at(4)).items,
              ElementsAre("2 verdicts: a case on cpu was not measured"));
}

}  // namespace
}  // namespace triptych
