#include "harness/studies/parser/study_file.hpp"
#include "harness/studies/published.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

Study parse(const std::string& text, const std::string& scale = "quick") {
  return parse_study({"mine", "mine.toml", "algorithm = 'raycast'\n" + text}, scale, catalogue());
}

std::string fault(const std::string& text) {
  return error_of([&] { parse(text); });
}

TEST(Study, TheScaleChoosesTheAxes) {
  const std::string text =
      "lockstep = ['size', 'detector']\n"
      "series = [{backend = 'cpu', variant = 'plain', threads = 1}]\n"
      "[axes]\nstep = '0.5:1:0.5'\nsize = [8, 16]\ndetector = [4, 8]\n[full]\nstep = 2";
  EXPECT_EQ(parse(text).points().size(), 4);
  const Study full = parse(text, "full");
  ASSERT_EQ(full.points().size(), 2);
  EXPECT_EQ(to_string(full.settings_at(full.points().back())),
            "detector=8x8 size=16x16x16 step=2 threads=1");
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(Study, NoDepthOfNestingOverflowsTheStack) {
  const std::string key = repeated("a.", 100000) + "b";
  for (const std::string& text : {key + " = 1", "[" + key + "]", "a = {" + key + " = 1}"})
    EXPECT_THAT(fault(text), HasSubstr("more than 5000 dots"));
  EXPECT_THAT(fault(repeated("a.", 5000) + "b = 1"), HasSubstr("there is no key 'a'"));
  EXPECT_THAT(fault("a = " + repeated("[{a = ", 10000)), HasSubstr("nested value depth"));
}

TEST(Study, AListPastTheLimitIsRefused) {
  EXPECT_THAT(fault("[axes]\nseed = '" + repeated("1:9999,", 1000) + "1'"),
              HasSubstr("line 3: the list for seed has more than 100000 values"));
}

TEST(Study, FaultsNameTheFileAndTheLine) {
  EXPECT_THAT(fault("titel = 'x'"), HasSubstr("mine.toml: line 2: there is no key 'titel'"));
  EXPECT_THAT(fault("[axes]\nstpe = 1"), HasSubstr("line 3: raycast has no setting 'stpe'"));
  EXPECT_THAT(fault("[axes]\nstep = [1, 0]"), HasSubstr("line 3: `step`: 0 is outside"));
  EXPECT_THAT(fault("[axes]\nstep = [1"), HasSubstr("mine.toml: line 3"));
  EXPECT_THAT(fault("[[series]]\nbackend = 'cpu'\nvariant = 'half'"),
              HasSubstr("line 4: cpu has no"));
  EXPECT_THAT(fault("[[plots]]\nx = 'step'"), HasSubstr("line 3: 'step' is not an axis"));
  EXPECT_THAT(fault("[axes]\nstep = [1, 2]\n[[tables]]"), HasSubstr("'step' is neither laid out"));
  EXPECT_THAT(fault("[[tables]]\nstage = 'comptue'"), HasSubstr("no stage 'comptue'"));
  EXPECT_THAT(fault("linear_axis = 'seed'"), HasSubstr("not linear in 'seed'"));
  EXPECT_THAT(fault("[[claims]]\ntext = 'x'"), HasSubstr("at_least or at_most"));
}

TEST(Study, EveryBuiltInOneParsesAtBothScales) {
  ASSERT_GE(built_in_studies(catalogue()).size(), 6);
  for (const StudyFile& file : built_in_studies(catalogue())) {
    for (const char* scale : {"quick", "full"}) {
      EXPECT_FALSE(parse_study(file, scale, catalogue()).plots.empty()) << file.name;
    }
  }
}

// The published milliseconds at each point of a study that has any.
std::map<std::string, double> published_times(const std::string& name, const std::string& scale) {
  const StudyFile file = find_study(name);
  const Study study = parse_study(file, scale, catalogue());
  const Published published(read_published(file, study), *study.algorithm);
  std::map<std::string, double> times;
  for (const Settings& point : study.points()) {
    for (const std::string& card : published.cards()) {
      if (const auto* figure = published.find(study, point, study.published_stage, card)) {
        times[card + " " + to_string(point)] = 1000 * figure->seconds;
      }
    }
  }
  return times;
}

TEST(Published, EveryTimeOfTheHologramsHasItsPoint) {
  EXPECT_EQ(published_times("hologram-rules", "full").size(), 5);
  EXPECT_EQ(published_times("hologram-traps", "full").size(), 6);
  EXPECT_EQ(published_times("hologram-rate", "full").size(), 3);
}

TEST(Published, TheAlignmentsTimesGiveItsOverallSpeedUpOf81) {
  const auto times = published_times("align-stages", "full");
  ASSERT_EQ(times.size(), 2);
  EXPECT_NEAR(times.begin()->second / times.rbegin()->second, 81, 0.05);
}

TEST(Published, EveryTotalOfTheMorphonHasItsPoint) {
  EXPECT_EQ(published_times("morphon-stages", "full").size(), 4);
  EXPECT_EQ(published_times("morphon-transfers", "full").size(), 4);
}

TEST(Published, EveryTimeOfTheReconstructionsHasItsPoint) {
  EXPECT_EQ(published_times("fdk-filter", "full").size(), 2);
  EXPECT_EQ(published_times("fdk-backprojection", "full").size(), 6);
  EXPECT_EQ(published_times("sart-subsets", "full").size(), 12);
}

TEST(Published, EveryTimeInThePaperHasItsPoint) {
  EXPECT_EQ(published_times("raycast-blocks", "full").size(), 60);
  const auto apis = published_times("raycast-apis", "full");
  EXPECT_EQ(apis.size(), 96);
  EXPECT_EQ(apis.at("Quadro FX 5600 detector=1024x1024 projections=400 series=CUDA 2.0 "
                    "size=512x512x512 step=0.25 view=near"),
            99800);
  EXPECT_TRUE(published_times("raycast-apis", "quick").empty());
}

}  // namespace
}  // namespace triptych
