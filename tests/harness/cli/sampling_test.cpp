// Warm-ups, rounds, time limits and gates, on an algorithm whose times are known.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "backends/support/text.hpp"
#include "harness/results/manifest.hpp"
#include "harness/tables/csv.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using nlohmann::json;
using testing::DoubleNear;
using testing::Each;

class Paced : public InScratchFolder {
 protected:
  static Finished paced(const std::string& command, const std::string& flags) {
    return run_beside("triptych_faulty",
                      command + " paced --backend cpu --size 2 --detector 2 " + flags);
  }

  static std::vector<double> numbers(const Path& table, const std::string& name) {
    std::vector<double> values;
    for (const std::string& text : column(table, name)) values.push_back(parse_number(text));
    return values;
  }

  static std::vector<std::string> views_of_each_run() { return split_words(read_file("views")); }
};

TEST_F(Paced, RunSolvesItsProblemOnceAndWarm) {
  const Finished run = paced("run", "--projections 7 --json");
  ASSERT_EQ(run.status, 0) << run.complaints;
  const json compute = json::parse(run.output).at(3);
  EXPECT_EQ(compute["stage"], "compute");
  EXPECT_NEAR(compute["median_ms"], 70, 30);
  EXPECT_EQ(compute["samples_ms"], json::array({json::array({compute["median_ms"]})}));
  EXPECT_THAT(views_of_each_run(), ElementsAre("1", "7"));
}

TEST_F(Paced, ACaseGetsThreeSamplesUnlessItIsLongOrTheBudgetIsZero) {
  ASSERT_EQ(paced("sweep", "--projections 70,150 --budget 0.001 --out r").status, 0);
  EXPECT_THAT(numbers("r/paced.csv", "samples"), ElementsAre(3, 1));
  EXPECT_THAT(numbers("r/paced.csv", "median_ms"),
              ElementsAre(DoubleNear(700, 100), DoubleNear(1500, 100)));
  EXPECT_THAT(column("r/paced.csv", "ci_high_ms"), ElementsAre(Not(""), ""));

  ASSERT_EQ(paced("sweep", "--projections 10 --budget 0 --out once").status, 0);
  EXPECT_THAT(numbers("once/paced.csv", "samples"), ElementsAre(1));
  EXPECT_THAT(numbers("once/paced.csv", "median_ms"), ElementsAre(DoubleNear(100, 50)));
}

TEST_F(Paced, SamplesOverrulesTheBudget) {
  ASSERT_EQ(paced("sweep", "--projections 3,300 --samples 29 --budget 0 --out r").status, 0);
  EXPECT_THAT(numbers("r/paced.csv", "samples"), Each(29));
  const std::string stored = replace_all(column("r/paced.csv", "samples_ms").at(0), "|", "");
  EXPECT_EQ(split_words(stored).size(), 29);
  EXPECT_THAT(paced("sweep", "--samples 0").complaints, HasSubstr("--samples"));
}

// One after the other, the second would seem a fifth slower than the first.
TEST_F(Paced, DriftHitsCasesThatTakeTurnsAlike) {
  ASSERT_EQ(paced("sweep", "--projections 100 --seed 1,2 --drift 2 --samples 12 --out r").status,
            0);
  const std::vector<double> times = numbers("r/paced.csv", "median_ms");
  EXPECT_NEAR(times.at(1) / times.at(0), 1, 0.04);
}

TEST_F(Paced, ASweepThatIsKilledInALateRoundKeepsItsCases) {
  const Finished killed = shell(
      "KILL_AT_RUN=12 triptych_faulty sweep paced --backend cpu --size 2 --detector 2 "
      "--projections 100 --seed 1,2 --jitter 50 --budget 100 --out r");
  EXPECT_NE(killed.status, 0);
  EXPECT_THAT(numbers("r/paced.csv", "samples"), ElementsAre(3, 3));
}

TEST_F(Paced, RunGoesOnToTheNextBackendUnlessOneIsNamed) {
  const std::string as_hardware =
      "force_gl_renderer=Iris triptych_faulty run paced --size 2 --detector 2 -o p.npy ";
  if (triptych("devices").output.find("gl cannot run") != std::string::npos)
    GTEST_SKIP() << "no gl";
  const Finished named = shell(as_hardware + "--backend gl");
  EXPECT_EQ(named.status, 2);
  EXPECT_FALSE(std::filesystem::exists("p.npy"));

  const Finished run = shell(as_hardware);
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.complaints, HasSubstr("beyond gl plain: a buffer exceeds this device's limit. "
                                        "Going on to cpu."));
  EXPECT_TRUE(std::filesystem::exists("p.npy"));
}

TEST_F(Paced, OnAGpuABriefRunOfShadersIsRepeatedForItsOneSample) {
  if (triptych("devices").output.find("gl cannot run") != std::string::npos) {
    GTEST_SKIP() << "no gl";
  }
  const Finished run = shell(
      "force_gl_renderer=Iris triptych_faulty run paced --size 2 --detector 2 --projections 2 "
      "--backend gl --variant sound --pace 0 --json");
  ASSERT_EQ(run.status, 0) << run.complaints;
  EXPECT_EQ(json::parse(run.output).at(3)["samples"], 1);
  EXPECT_GT(std::ranges::count(views_of_each_run(), "2"), 2);
}

class TimeLimit : public Paced {
 protected:
  static void write_study(const std::string& projections, const std::string& claims = "") {
    write_file("s.toml", fmt::format(R"(
      algorithm = "paced"
      linear_axis = "projections"
      series = [{{ label = "A", backend = "cpu", variant = "plain" }},
                {{ label = "B", backend = "cpu", variant = "plain", pace = 20 }}]
      axes = {{ size = 2, detector = 2, projections = [{}] }}
      tables = [{{ rows = "projections" }}]
      {})",
                                     projections, claims));
  }

  static Finished reproduce(const std::string& flags) {
    return run_beside("triptych_faulty", "reproduce s.toml --scale full --out r " + flags);
  }

  static std::string claim_at(const std::string& projections, double at_least) {
    return fmt::format(
        R"(claims = [{{ text = "B is slower.", time_of = {{ series = "B" }}, )"
        R"(over = {{ series = "A" }}, where = {{ projections = {} }}, at_least = {} }}])",
        projections, at_least);
  }
};

TEST_F(TimeLimit, AtFullScaleNothingUnderTenSecondsIsScaledWhateverTheBudget) {
  write_study("490, 4000");
  ASSERT_EQ(reproduce("--budget 0.01").status, 0);
  EXPECT_THAT(column("r/s.csv", "extrapolated"), ElementsAre("false", "false", "true", "true"));
  EXPECT_THAT(numbers("r/s.csv", "median_ms"),
              ElementsAre(DoubleNear(4900, 200), DoubleNear(9800, 200), DoubleNear(40e3, 4e3),
                          DoubleNear(80e3, 8e3)));

  write_file("r/s.csv", replace_all(read_file("r/s.csv"), "true", "TRUE"));  // as Excel does
  ASSERT_EQ(reproduce("--exact").status, 0);
  EXPECT_THAT(column("r/s.csv", "extrapolated"), Each("false"));
}

TEST_F(TimeLimit, TheForecastIsWithinAFactorOfTwo) {
  write_study("300, 400");
  const std::string said = reproduce("--exact").complaints;
  const std::string lead = "4 cases to measure, in about ";
  ASSERT_THAT(said, HasSubstr(lead));
  const double seconds =
      parse_number(split_words(said.substr(said.find(lead) + lead.size())).at(0));
  EXPECT_THAT(seconds, AllOf(testing::Gt(21 / 2.0), testing::Lt(21 * 2.0)));
}

TEST_F(TimeLimit, OneThatIsTooShortServesTheClaimsFirstAndLeavesTheRestToResume) {
  write_study("300, 301, 302, 303", claim_at("303", 1.5));
  const Finished cut = reproduce("--time-limit 21");
  EXPECT_EQ(cut.status, 0);
  EXPECT_THAT(cut.complaints, HasSubstr("The --time-limit leaves"));
  EXPECT_THAT(cut.output, HasSubstr("Holds"));
  EXPECT_TRUE(read_manifest("r").unfinished);
  double views = 0;
  for (const std::string& count : views_of_each_run()) views += parse_number(count);
  EXPECT_LT(views * 0.010, 21);

  ASSERT_EQ(reproduce("--time-limit 100").status, 0);
  EXPECT_FALSE(read_manifest("r").unfinished);
  EXPECT_EQ(column("r/s.csv", "status").size(), 8);
}

// Finding the length of all eight cases would use the time up.
TEST_F(TimeLimit, OneThatFitsAFewScaledCasesGetsThroughThemAll) {
  write_study("4000, 4001, 4002, 4003");
  std::size_t stored = 0;
  for (int attempt = 0; attempt < 8 && stored < 8; ++attempt) {
    ASSERT_EQ(reproduce("--time-limit 12").status, 0);
    const std::size_t earlier = std::exchange(stored, column("r/s.csv", "status").size());
    ASSERT_GT(stored, earlier);
  }
  EXPECT_EQ(stored, 8);
}

// Even three views take 9 s, and so far longer than a shortened case usually does.
TEST_F(TimeLimit, OneThatFitsOneSlowCaseIsNotSpentOnTryingSeveral) {
  write_study("400, 401");
  write_file("s.toml", replace_all(replace_all(read_file("s.toml"), "pace = 20", "pace = 3001"),
                                   R"("plain" })", R"("plain", pace = 3000 })"));
  EXPECT_THAT(reproduce("--time-limit 60").complaints, HasSubstr("goes on with them"));
}

TEST_F(TimeLimit, OneThatFitsNoCaseSaysSo) {
  write_study("400");
  EXPECT_THAT(reproduce("--time-limit 5").complaints, HasSubstr("none fits it"));
}

// The ratio is 2, and single samples leave a bound of 1.91 open.
TEST_F(TimeLimit, WhatIsLeftGoesToAnOpenVerdictAlone) {
  write_study("300, 400", claim_at("400", 1.91));
  ASSERT_EQ(reproduce("").status, 0);
  EXPECT_THAT(read_file("r/report.md"), HasSubstr("Cannot tell"));
  const Finished refined = reproduce("--time-limit 300");
  EXPECT_THAT(refined.complaints, HasSubstr("Still open: B is slower."));
  EXPECT_THAT(refined.output, HasSubstr("Holds"));
  EXPECT_THAT(numbers("r/s.csv", "samples"), ElementsAre(1, 1, testing::Ge(3), testing::Ge(3)));
}

TEST_F(TimeLimit, ALongerRunThatLosesTheDeviceCostsNoStoredTime) {
  write_study("4000", claim_at("4000", 2));
  const Finished run = shell(
      "LOSE_DEVICE_ABOVE=1000 triptych_faulty reproduce s.toml --scale full --out r "
      "--time-limit 1000");
  EXPECT_THAT(run.complaints, HasSubstr("the GPU was reset"));
  EXPECT_THAT(column("r/s.csv", "status"), ElementsAre("ok", "ok"));
}

class TwoBuilds : public Paced {
 protected:
  // Each build is a script that starts with the given text.
  static Finished compare(const std::string& new_build, const std::string& flags = "",
                          const std::string& old_build = "") {
    write_file("old", "#!/bin/sh\n" + old_build + " triptych_faulty \"$@\"\n");
    write_file("new", "#!/bin/sh\n" + new_build + " triptych_faulty \"$@\"\n");
    return shell(
        "chmod +x old new; triptych_faulty compare --builds old new paced "
        "--backend cpu --size 2 --detector 2 --projections 100 --jitter 20 --fail-above 5 " +
        flags);
  }
};

TEST_F(TwoBuilds, ASlowdownFailsAndNoiseDoesNot) {
  const Finished same = compare("");
  EXPECT_EQ(same.status, 0) << same.complaints;
  EXPECT_THAT(same.output, HasSubstr("1 same"));
  EXPECT_EQ(compare("PACE_FACTOR=1.03").status, 0);

  const Finished slower = compare("PACE_FACTOR=1.1", "--json");
  EXPECT_EQ(slower.status, 1);
  const json found = json::parse(slower.output)["cases"].at(0);
  EXPECT_EQ(found["verdict"], "slower");
  EXPECT_NEAR(found["ratio"], 1.1, 0.02);
}

TEST_F(TwoBuilds, ABuildThatCrashesIsBrokenWhateverTheOldOneDoes) {
  const std::string crashes = "[ $1 = run ] && kill -9 $$;";
  const std::string crashes_at_exit = R"([ $1 = run ] && triptych_faulty "$@" && kill -9 $$;)";
  const std::string refuses = "[ $1 = run ] && exit 2;";
  for (const Finished& run : {compare(crashes), compare(crashes_at_exit),
                              compare(crashes, "", crashes), compare(crashes, "", refuses)}) {
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.output, HasSubstr("broken: it crashed"));
  }
}

TEST_F(TwoBuilds, ABuildThatRefusesTheCaseIsBrokenAndItsReasonIsShown) {
  const Finished run = compare("[ $1 = run ] && echo 'error: no such variant' >&2 && exit 2;");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.output, HasSubstr("broken: error: no such variant"));
}

TEST_F(TwoBuilds, ACrashOfTheOldBuildCostsOnlyThatRound) {
  // Its first call asks for its version.
  const std::string crashes_twice =
      "echo >> calls; case $(wc -l < calls) in 2 | 4) kill -9 $$;; esac;";
  const Finished run = compare("PACE_FACTOR=1.3", "", crashes_twice);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.output, HasSubstr("slower: old failed in 2 rounds"));
}

TEST_F(TwoBuilds, ARateIsRefusedAsItWouldHideASlowdown) {
  EXPECT_THAT(compare("", "--rate 5").complaints, HasSubstr("hide a change in speed"));
}

TEST_F(TwoBuilds, RunsAndProgramsAreNotMistakenForEachOther) {
  write_file("file", "");
  EXPECT_THAT(triptych("compare file file").complaints, HasSubstr("two programs take --builds"));
  EXPECT_THAT(triptych("compare --builds . .").complaints, HasSubstr("takes two programs"));
  EXPECT_THAT(triptych("compare . . --backend cpu").complaints, HasSubstr("is for --builds"));
  EXPECT_THAT(triptych("compare fdk sart").complaints, HasSubstr("fdk: not the folder of a run"));
}

}  // namespace
}  // namespace triptych
