// The runner as a library, with no command line.
#include <sys/resource.h>
#include <sys/wait.h>

#include <thread>

#include "harness/formats/array_file.hpp"
#include "harness/runner/runner.hpp"
#include "tests/support/brittle.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using testing::Contains;
using testing::UnorderedElementsAre;

std::vector<std::string> cells_of(const CsvTable& table, const std::string& name) {
  std::vector<std::string> cells;
  for (const Row& row : table.rows) {
    if (cell(row, "stage") == "compute") cells.push_back(cell(row, name));
  }
  return cells;
}

class Running : public InScratchFolder {
 protected:
  static Scope scope(const std::string& variant, const Settings& settings) {
    return {.algorithm = "brittle",
            .settings = Settings{{"size", "8"}}.with(settings),
            .backends = {Backend::cpu},
            .variants = {variant},
            .timeout_seconds = 2};
  }

  static SweepRequest sweep(const std::string& variant, const Settings& settings) {
    return {scope(variant, settings), {.budget_seconds = 0}, {.out = "r"}};
  }

  [[nodiscard]] Runner runner(Listener listener = nullptr, std::stop_token stop = {}) const {
    return {algorithms_, {program_path("triptych_faulty"), std::move(listener), std::move(stop)}};
  }

  static void expect_no_worker_left() { EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1); }

 private:
  std::vector<Algorithm> algorithms_{brittle_increment()};
};

TEST_F(Running, ASweepLosesOneRowToEachCrashOrHangAndPrintsNothing) {
  std::vector<std::string> outcomes;
  const auto listen = [&](const Event& event) {
    if (const auto* step = std::get_if<events::StepFinished>(&event))
      outcomes.push_back(step->outcome);
  };
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const CampaignResult result =
      runner(listen).sweep(sweep("plain", {{"mood", "sound,crashes,hangs,exits,steady"}}));
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");

  const CsvTable& rows = result.tables.front().second;
  EXPECT_THAT(cells_of(rows, "status"), ElementsAre("ok", "failed", "failed", "failed", "ok"));
  EXPECT_THAT(cells_of(rows, "note"),
              ElementsAre(testing::_, HasSubstr("crashed: Aborted"), HasSubstr("`timeout` of 2 s"),
                          HasSubstr("status 3"), testing::_));
  EXPECT_EQ(result.faults, 3);
  EXPECT_EQ(outcomes.size(), 5);
  EXPECT_EQ(column("r/brittle.csv", "status"), cells_of(rows, "status"));
  expect_no_worker_left();
}

TEST_F(Running, ATuningGoesOnPastCandidatesThatCrashOrHang) {
  const TuneResult result = runner().tune({scope("plain", {}), {.out = "r"}, 600});
  EXPECT_EQ(result.faults, 3);
  EXPECT_THAT(column("r/brittle-tuning.csv", "status"),
              UnorderedElementsAre("ok", "failed", "failed", "failed", "ok"));
  EXPECT_THAT(cell(result.winners.begin()->second.rows.at(0), "winner"),
              testing::AnyOf("mood=sound", "mood=steady"));
}

TEST_F(Running, ACancelledSweepKeepsItsRowsAndGoesOnFromThem) {
  const SweepRequest request = sweep("plain", {{"size", "8,9,10"}});
  std::stop_source stop;
  const auto stop_after_one = [&](const Event& event) {
    if (std::holds_alternative<events::StepFinished>(event)) stop.request_stop();
  };
  EXPECT_EQ(
      error_of([&] { static_cast<void>(runner(stop_after_one, stop.get_token()).sweep(request)); }),
      "cancelled");
  const std::vector<std::string> kept = column("r/brittle.csv", "median_ms");
  ASSERT_EQ(kept.size(), 1);

  EXPECT_EQ(runner().sweep(request).faults, 0);
  EXPECT_THAT(column("r/brittle.csv", "median_ms"),
              AllOf(testing::SizeIs(3), Contains(kept.front())));
}

TEST_F(Running, AnotherThreadCancelsARunThatHangsAndNoFileIsLeft) {
  RunRequest request{.scope = scope("plain", {{"mood", "hangs"}}), .files = {.output = "out.npy"}};
  request.scope.timeout_seconds = kNoTimeout;
  std::stop_source stop;
  std::jthread canceller;
  const auto cancel_soon = [&](const Event& /*running*/) {
    canceller = std::jthread([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
      stop.request_stop();
    });
  };
  EXPECT_EQ(
      error_of([&] { static_cast<void>(runner(cancel_soon, stop.get_token()).run(request)); }),
      "cancelled");
  EXPECT_TRUE(std::filesystem::is_empty("."));
  expect_no_worker_left();
}

TEST_F(Running, AnErrorNamesItsSettingAndTheCommandLineSpellsThat) {
  const auto refusal = [&](const Settings& settings) {
    return error_of([&] { static_cast<void>(runner().run({scope("plain", settings)})); });
  };
  EXPECT_THAT(refusal({{"size", "0"}}), testing::StartsWith("`size`: 0 is outside"));
  EXPECT_THAT(refusal({{"sise", "8"}}), HasSubstr("there is no setting 'sise'"));
  EXPECT_THAT(triptych("run increment --size 0").complaints,
              HasSubstr("error: --size: 0 is outside"));
  EXPECT_THAT(triptych("info `id`.npy").complaints, HasSubstr("error: `id`.npy: "));
}

TEST_F(Running, ALargeInputIsHeldByTheWorkerAlone) {
  constexpr std::int64_t kSide = 8192;
  const std::vector<float> row(kSide, 1);
  const auto writer = open_writer("in.npy", {.shape = {kSide, kSide}});
  for (std::int64_t y = 0; y < kSide; ++y) writer->append(row);
  writer->finish();
  const auto peak_kilobytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };

  const std::int64_t before = peak_kilobytes();
  const Scope large{.algorithm = "brittle", .settings = {{"image", "in.npy"}}};
  EXPECT_EQ(runner().run({large}).measurement.status, Status::ok);
  EXPECT_LT(1024 * (peak_kilobytes() - before), kSide * kSide * kFloatBytes / 8);
}

TEST_F(Running, AConstraintBetweenKnobsHoldsInEveryRequest) {
  const CampaignResult swept =
      runner().sweep(sweep("ruled", {{"rows", "1,2,4"}, {"lanes", "2,4"}}));
  EXPECT_THAT(cells_of(swept.tables.front().second, "rows"), ElementsAre("1", "1", "2"));
  EXPECT_THAT(cells_of(swept.tables.front().second, "lanes"), ElementsAre("2", "4", "2"));

  const Measurement yielding = runner().run({scope("ruled", {{"lanes", "4"}})}).measurement;
  EXPECT_EQ(yielding.status, Status::ok) << "the default of rows gives way";

  const Measurement broken =
      runner().run({scope("ruled", {{"lanes", "4"}, {"rows", "2"}})}).measurement;
  EXPECT_EQ(broken.status, Status::unsupported);
  EXPECT_THAT(broken.note, HasSubstr("rows times lanes is at most 4"));

  EXPECT_EQ(runner().tune({scope("ruled", {}), {.out = "tuned"}, 600}).faults, 0);
  EXPECT_THAT(column("tuned/brittle-tuning.csv", "status"),
              AllOf(testing::SizeIs(6), testing::Each("ok")));
  EXPECT_EQ(
      cell(runner().verify({.algorithm = "brittle", .variants = {"ruled"}}).rows.at(0), "status"),
      "ok");
}

TEST_F(Running, TheCommandLineHasATimeout) {
  const Finished run =
      run_beside("triptych_faulty", "run brittle --size 8 --mood hangs --timeout 1");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.complaints, HasSubstr("within the --timeout of 1 s"));
}

}  // namespace

}  // namespace triptych
