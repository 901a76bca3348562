// tune, and the commands that use what it finds, end to end.
#include <nlohmann/json.hpp>

#include "backends/support/text.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Tune = InScratchFolder;
using nlohmann::json;
using std::filesystem::exists;

Finished sleepy(const std::string& command, const std::string& flags = "") {
  return run_beside("triptych_faulty", command + " increment --size 8 " + flags);
}

TEST_F(Tune, FindsTheFastestRightKnobsOfEachStageAndStoresThemAll) {
  const Finished run = sleepy("tune", "--out r --json");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.complaints, HasSubstr("nap=0: wrong"));
  const json winner = json::parse(run.output).at(0);
  EXPECT_EQ(winner["winner"], "doze=2 nap=4");
  EXPECT_EQ(winner["verdict"], "faster");
  EXPECT_EQ(winner["tried"], 6);
  EXPECT_EQ(winner["candidates"], 6);
  EXPECT_THAT(column("r/increment-tuning.csv", "status"),
              testing::IsSupersetOf({"ok", "wrong", "unsupported"}));
  EXPECT_THAT(read_file("r/figures/increment-cpu-plain-nap.csv"), HasSubstr("\n99,unsupported,\n"));
  EXPECT_TRUE(exists("r/figures/increment-cpu-plain-doze.gp"));
  EXPECT_THAT(read_file("r/report.md"),
              testing::ContainsRegex("doze 2, nap 4 +\\| [0-9.]+ ± [0-9.]+ times as fast"));
}

TEST_F(Tune, SaysSoWhereTheDefaultIsBest) {
  const Finished run = sleepy("tune", "--nap 40,80 --doze 2 --time-limit 5");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.output, HasSubstr("the default is as good (rival -"));
}

TEST_F(Tune, RunUsesTheWinnerAndSweepsOnlyIfAsked) {
  ASSERT_EQ(sleepy("tune", "--nap 4,40").status, 0);
  const Finished tuned = sleepy("run");
  EXPECT_THAT(tuned.complaints,
              HasSubstr("Using the tuning of cpu plain at size=8x8: doze=2 nap=4."));
  EXPECT_THAT(tuned.output, HasSubstr("nap=4 "));
  EXPECT_THAT(sleepy("run", "--nap 7").output, HasSubstr("doze=2 nap=7 "));
  EXPECT_THAT(sleepy("run", "--untuned").output, HasSubstr("doze=20 nap=40 "));
  EXPECT_THAT(run_beside("triptych_faulty", "run increment --size 9").output, HasSubstr("nap=40 "));

  EXPECT_THAT(sleepy("sweep", "--dry-run").output, testing::EndsWith("doze=20 nap=40\n"));
  EXPECT_THAT(split(trim(sleepy("sweep", "--nap 7,tuned --dry-run").output), '\n'),
              ElementsAre(testing::EndsWith("doze=20 nap=7"), testing::EndsWith("doze=2 nap=4")));

  write_file("mine.toml", "algorithm = 'increment'\naxes = { size = 8 }");
  const std::string study = "reproduce mine.toml --dry-run";
  EXPECT_THAT(run_beside("triptych_faulty", study).output, testing::EndsWith("nap=40\n"));
  EXPECT_THAT(run_beside("triptych_faulty", study + " --nap tuned").output,
              testing::EndsWith("nap=4\n"));
}

TEST_F(Tune, AWinnerForFixedKnobsServesOnlyThose) {
  ASSERT_EQ(sleepy("tune", "--nap 3 --time-limit 5").status, 0);
  EXPECT_THAT(sleepy("run", "--nap 3").output, HasSubstr("doze=2 nap=3 "));
  EXPECT_THAT(sleepy("run").output, HasSubstr("doze=20 nap=40 "));
}

TEST_F(Tune, AnEarlierWinnerDefendsItsTitle) {
  ASSERT_EQ(sleepy("tune", "--nap 4,40").status, 0);
  EXPECT_THAT(sleepy("tune", "--nap 40,80").output, HasSubstr("doze 2, nap 4 "));
}

TEST_F(Tune, TuningAgainReplacesWhatARunHad) {
  ASSERT_EQ(sleepy("tune", "--nap 80,40 --doze 2 --out r").status, 0);
  ASSERT_EQ(sleepy("tune", "--nap 4,40 --doze 2 --out r").status, 0);
  EXPECT_THAT(column("r/tuning/increment-tuning.csv", "winner"), ElementsAre("doze=2 nap=4"));
  EXPECT_THAT(column("r/increment-tuning.csv", "nap"), ElementsAre("40", "4"));
  EXPECT_THAT(run_beside("triptych_faulty", "compare r r").complaints, HasSubstr("no case"));
}

TEST_F(Tune, ADamagedCacheIsIgnoredWithANote) {
  ASSERT_EQ(sleepy("tune", "--nap 4,40").status, 0);
  write_file(*std::filesystem::directory_iterator("cache/triptych/tuning"), "{");
  const Finished run = sleepy("run");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.complaints, AllOf(HasSubstr("Ignoring the tuning"), HasSubstr("damaged")));
  EXPECT_THAT(run.output, HasSubstr("nap=40 "));
}

TEST_F(Tune, ADamagedWinnerForFixedKnobsHidesNoOther) {
  ASSERT_EQ(sleepy("tune", "--nap 3 --time-limit 5").status, 0);
  write_file(*std::filesystem::directory_iterator("cache/triptych/tuning"), "{");
  EXPECT_THAT(sleepy("run", "--nap 3").complaints, HasSubstr("damaged"));
  ASSERT_EQ(sleepy("tune", "--nap 4,40").status, 0);
  EXPECT_THAT(sleepy("run", "--nap 3").output, HasSubstr("doze=2 nap=3 "));
}

TEST_F(Tune, SeveralProcessesTuneAtOnce) {
  const Finished all = shell(R"(
for size in 8 8 9; do
  triptych_faulty tune increment --size $size --nap 4,40 &
  tuners+=($!)
done
for tuner in "${tuners[@]}"; do wait "$tuner" || exit; done)");
  EXPECT_EQ(all.status, 0) << all.complaints;
  EXPECT_THAT(sleepy("run").output, HasSubstr("nap=4 "));
  EXPECT_THAT(run_beside("triptych_faulty", "run increment --size 9").output, HasSubstr("nap=4 "));
}

TEST_F(Tune, TooLittleTimeRemembersNothing) {
  const Finished run = sleepy("tune", "--time-limit 0.01");
  EXPECT_THAT(run.output, HasSubstr("--time-limit is too short"));
  EXPECT_THAT(run.complaints, HasSubstr("Remembered 0 of 1"));
}

TEST_F(Tune, ShortensAProblemThatWouldUseUpTheTime) {
  const Finished run = triptych(
      "tune raycast --backend cpu --variant plain --size 16 --detector 32 --projections 100000 "
      "--time-limit 1");
  EXPECT_THAT(run.output, testing::ContainsRegex("timed on [0-9]+ of 100000 projections"));
}

TEST_F(Tune, KeepsEveryViewWhereAKnobDependsOnTheirSpacing) {
  const std::string fdk = " fdk --backend gl --variant tuned --size 32 --detector 32 --block 8x16 ";
  if (triptych("verify increment --backend gl").status != 0) GTEST_SKIP() << "gl cannot run here";
  triptych("tune" + fdk + "--projections 20,600 --time-limit 0.1 --out r");
  const CsvTable winners = read_csv("r/tuning/fdk-tuning.csv");
  ASSERT_EQ(winners.rows.size(), 2);
  EXPECT_EQ(cell(winners.rows.back(), "projections"), "600");
  EXPECT_THAT(triptych("run" + fdk + "--projections 40 --arc 220 --run-length tuned").complaints,
              testing::ContainsRegex("at arc=220 .* projections=40 .* is not tuned yet"));
}

TEST_F(Tune, KeepsAWholePassOfViewsForATile) {
  const Finished tuning = triptych(
      "tune fdk --backend cpu --variant plain --size 96 --detector 16 --projections 4000 "
      "--threads 1 --time-limit 0.01 --json");
  const int views = json::parse(tuning.output).at(0).at("projections");
  EXPECT_GE(views, 32);
  EXPECT_LT(views, 4000);
}

TEST_F(Tune, TakesEveryAlgorithmAndBackendWithoutAName) {
  const auto tuned = [](const std::string& arguments, const std::string& column) {
    const Finished run =
        triptych("tune " + arguments + " --variant plain --time-limit 0.01 --json");
    EXPECT_EQ(run.status, 0) << run.complaints;
    std::vector<std::string> names;
    for (const json& row : json::parse(run.output)) add_once<std::string>(names, row[column]);
    return names;
  };
  EXPECT_EQ(tuned("--backend cpu", "algorithm").size(), catalogue().size());

  std::vector<std::string> verified;
  for (const json& row : json::parse(triptych("verify increment --json").output)) {
    if (row["status"] == "ok") add_once<std::string>(verified, row["backend"]);
  }
  EXPECT_THAT(tuned("increment", "backend"), testing::UnorderedElementsAreArray(verified));
}

TEST_F(Tune, RefusesWhatCannotWorkBeforeItStarts) {
  write_file("file", "");
  EXPECT_THAT(shell("XDG_CACHE_HOME=$PWD/file triptych tune").complaints,
              HasSubstr("set XDG_CACHE_HOME"));
  EXPECT_THAT(triptych("tune --out file/r").complaints, HasSubstr("file/r: cannot make"));
  EXPECT_THAT(triptych("tune increment --backend cpu --threads 1").complaints,
              HasSubstr("has a knob left to search"));
  EXPECT_THAT(triptych("tune increment --threads tuned,1").complaints,
              HasSubstr("is for run, sweep"));
  EXPECT_THAT(triptych("tune raycast --step 1,2").complaints, HasSubstr("one winner serves both"));
  EXPECT_THAT(triptych("tune hologram --rate 20").complaints, HasSubstr("not for tune"));
  EXPECT_THAT(triptych("verify --threads tuned").complaints, HasSubstr("is for run, sweep"));
  EXPECT_THAT(triptych("sweep increment --threads tuned --dry-run").complaints,
              HasSubstr("not tuned yet"));
}

}  // namespace
}  // namespace triptych
