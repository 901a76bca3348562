// sweep, reproduce and report, end to end.
#include "backends/support/text.hpp"
#include "harness/results/manifest.hpp"
#include "harness/tables/csv.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Campaign = InScratchFolder;
using std::filesystem::exists;

std::string sweep(const std::string& flags) {
  return "sweep raycast --backend cpu --size 8 --detector 48 --projections 2 --budget 0 --out r " +
         flags;
}

TEST_F(Campaign, ASweepWritesTidyRows) {
  const Finished run = triptych(sweep("--variant plain --step 0.5:1:0.5"));
  ASSERT_EQ(run.status, 0) << run.complaints;
  const CsvTable csv = read_csv("r/raycast.csv");
  EXPECT_EQ(join(csv.columns, " "),
            "algorithm backend variant device size voxel beam sod sdd detector view pixel offset_u "
            "offset_v projections arc angles angle_unit vectors volume water sampling step seed "
            "tile threads block "
            "block_repack cache memory_limit host_memory rate stage status median_ms spread_ms "
            "samples extrapolated error throughput throughput_unit note fitted phantom_error "
            "memory_gb_s fma_gflop_s bilinear_gfetch_s "
            "trilinear_gfetch_s registers occupancy core_mhz memory_mhz throttled ci_low_ms "
            "ci_high_ms samples_ms spill_bytes energy_mj");
  ASSERT_EQ(csv.rows.size(), 12);
  EXPECT_EQ(cell(csv.rows[0], "stage"), "startup");
  EXPECT_THAT(column("r/raycast.csv", "step"), ElementsAre("0.5", "1"));
  EXPECT_THAT(column("r/raycast.csv", "throughput_unit"), testing::Each("Gsamples/s"));
  EXPECT_THAT(run.output, testing::ContainsRegex("\\| step \\| +cpu plain \\|"));
  EXPECT_EQ(read_manifest("r").format_version, 3);
}

TEST_F(Campaign, ADryRunListsCasesAndAKnobThatIsLackingMakesNone) {
  const Finished run = triptych(sweep("--block 8x8,16x4 --threads 1,2 --variant plain --dry-run"));
  EXPECT_THAT(split(trim(run.output), '\n'),
              ElementsAre(HasSubstr("threads=1"), HasSubstr("threads=2")));
  EXPECT_FALSE(exists("r"));
}

TEST_F(Campaign, ASweepResumesAndKeepsWhatItHad) {
  ASSERT_EQ(triptych(sweep("--variant plain --step 1")).status, 0);
  const std::string before = read_file("r/raycast.csv");
  EXPECT_THAT(triptych(sweep("--variant plain --step 1,2 --dry-run")).output,
              Not(HasSubstr("step=1")));
  EXPECT_THAT(triptych(sweep("--variant plain --step 1,2")).complaints,
              HasSubstr("1 case to measure"));
  EXPECT_THAT(read_file("r/raycast.csv"), testing::StartsWith(before));
  EXPECT_THAT(triptych(sweep("--variant plain --step 2,1")).complaints,
              HasSubstr("0 cases to measure"));
}

TEST_F(Campaign, ADryRunMayLookAtARunThatIsBeingMeasured) {
  ASSERT_EQ(triptych(sweep("--variant plain --step 1")).status, 0);
  const std::optional<Descriptor> lock = lock_folder("r", {});
  EXPECT_THAT(triptych(sweep("--variant plain --step 1,2 --dry-run")).output, HasSubstr("step=2"));
  EXPECT_THAT(triptych(sweep("--variant plain --step 2")).complaints, HasSubstr("another process"));
}

TEST_F(Campaign, AnotherBuildMachineOrInputNeverAddsToARun) {
  write_file("a.txt", "0\n90\n");
  const std::string command =
      "sweep raycast --backend cpu --size 8 --detector 8 --angles a.txt --budget 0 --out r";
  ASSERT_EQ(triptych(command).status, 0);
  const std::string before = read_file("r/raycast.csv");
  EXPECT_THAT(run_beside("triptych_faulty", command).complaints, HasSubstr("another build"));

  write_file("a.txt", "0\n45\n");
  EXPECT_THAT(triptych(command).complaints, HasSubstr("a.txt has changed"));

  Manifest manifest = read_manifest("r");
  manifest.machine.fingerprint = "elsewhere";
  write_manifest("r", manifest);
  EXPECT_THAT(triptych(command).complaints, HasSubstr("another machine"));
  EXPECT_EQ(read_file("r/raycast.csv"), before);
}

TEST_F(Campaign, AFolderOfOtherFilesIsLeftAlone) {
  make_folder("r");
  write_file("r/report.md", "mine");
  EXPECT_EQ(triptych(sweep("")).status, 2);
  EXPECT_EQ(read_file("r/report.md"), "mine");
}

TEST_F(Campaign, OneFailingCaseIsARowAndTheRestGoOnInAFreshProcess) {
  const Finished run = run_beside(
      "triptych_faulty", sweep("--variant zeros,refuses,runs-out,throws,loses-device,plain"));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(column("r/raycast.csv", "status"),
              ElementsAre("wrong", "unsupported", "unsupported", "failed", "failed", "ok"));
  EXPECT_THAT(column("r/raycast.csv", "median_ms"), ElementsAre("", "", "", "", "", Not("")));
  EXPECT_THAT(run.output, HasSubstr("runs-out: unsupported: the system refused more host memory"));
  EXPECT_THAT(run.output, HasSubstr("cpu loses-device: failed: an illegal memory access"));
}

TEST_F(Campaign, ABlockBeyondTheDeviceIsAnUnsupportedRow) {
  const Finished run = triptych("sweep increment --size 40 --block 64x64,8x8 --budget 0 --out r");
  EXPECT_EQ(run.status, 0) << run.complaints;
  int beyond = 0;
  for (const Row& row : read_csv("r/increment.csv").rows) {
    const bool too_large = cell(row, "block") == "64x64";
    EXPECT_EQ(cell(row, "status"), too_large ? "unsupported" : "ok");
    if (!too_large) continue;
    EXPECT_THAT(cell(row, "note"), HasSubstr("limit of"));
    ++beyond;
  }
  if (beyond == 0) GTEST_SKIP() << "no backend here has blocks";
}

constexpr const char* kStudy = R"(
algorithm = "raycast"
published = "theirs.csv"
linear_axis = "projections"
series = [{ label = "One", backend = "cpu", variant = "plain", threads = 1 }]
axes = { size = 8, detector = 16, projections = [2, 20] }
tables = [{ rows = "projections", published = true }]
plots = [{ x = "projections" }]
)";

void write_study() {
  write_file("mine.toml", kStudy);
  write_file("theirs.csv", "card,series,projections,seconds\nOld,One,2,12.5\n");
}

TEST_F(Campaign, AFullStudyStandsBesideItsPublicationAndKeepsItsScale) {
  write_study();
  const Finished full = triptych("reproduce mine.toml --scale full --budget 0 --out r");
  ASSERT_EQ(full.status, 0) << full.complaints;
  EXPECT_THAT(full.complaints, HasSubstr("2 cases to measure, in about"));
  EXPECT_THAT(full.output, testing::ContainsRegex("12.5 \\([0-9.]+×\\)"));
  EXPECT_THAT(triptych("reproduce mine.toml --out r").complaints, HasSubstr("at full scale"));
}

TEST_F(Campaign, AStudyNeverMixesConditions) {
  write_study();
  const Finished first = triptych("reproduce mine.toml --budget 0 --seed 5 --out r");
  EXPECT_THAT(first.output, HasSubstr("seed=5"));
  EXPECT_THAT(triptych("reproduce mine.toml --budget 0 --out r").complaints,
              HasSubstr("with seed=5"));
}

TEST_F(Campaign, ASweepOverFilesIsReportedByTheirNames) {
  ASSERT_EQ(triptych("run raycast --backend cpu --size 4 --detector 4 -o a.npy").status, 0);
  ASSERT_EQ(triptych("run raycast --backend cpu --size 4 --detector 5 -o b.npy").status, 0);
  const Finished run = triptych(
      "sweep raycast --backend cpu --volume a.npy,b.npy --voxel 1 --detector 4 --budget 0 --block "
      "8x8 --out "
      "r");
  EXPECT_THAT(run.output, AllOf(HasSubstr("| b.npy "), Not(HasSubstr("sod 750"))));
  EXPECT_THAT(run.complaints, HasSubstr("no variant that will run has a --block"));
}

TEST_F(Campaign, AReportLeavesAnotherRunsReportAlone) {
  ASSERT_EQ(triptych(sweep("--variant plain")).status, 0);
  std::filesystem::copy("r", "other", std::filesystem::copy_options::recursive);
  EXPECT_THAT(triptych("report other --out r").complaints, HasSubstr("a report of its own"));
}

TEST_F(Campaign, AReportReplacesOnlyItsOwnFiles) {
  ASSERT_EQ(triptych(sweep("--variant plain")).status, 0);
  make_folder("paper");
  write_file("paper/report.tex", "mine");
  EXPECT_THAT(triptych("report r --out paper").complaints, HasSubstr("its report.tex is not part"));
  EXPECT_EQ(read_file("paper/report.tex"), "mine");
  EXPECT_EQ(
      shell("triptych report r --out paper/ours && triptych report r --out paper/ours").status, 0);
}

TEST_F(Campaign, AQuickTimeIsNeverDividedByAPublishedOne) {
  write_study();
  const Finished run = triptych("reproduce mine.toml --budget 0.002 --out r");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(read_file("r/report.md"), AllOf(HasSubstr(" 12.5 |"), Not(HasSubstr("×)"))));
}

TEST_F(Campaign, WithoutGnuplotTheReportIsDrawnLaterAndElsewhere) {
  write_study();
  const Finished blind = run_process({"env", "PATH=/nowhere", program_path("triptych"), "reproduce",
                                      "mine.toml", "--budget", "0", "--out", "r"})
                             .value_or(Finished{});
  EXPECT_EQ(blind.status, 0);
  EXPECT_THAT(blind.complaints, HasSubstr("gnuplot is missing"));
  EXPECT_FALSE(exists("r/figures/mine-projections.svg"));

  if (!is_installed("gnuplot")) GTEST_SKIP() << "gnuplot is not installed";
  std::filesystem::remove("mine.toml");
  std::filesystem::remove("theirs.csv");
  std::filesystem::rename("r", "moved");
  ASSERT_EQ(triptych("report moved --out later").status, 0);
  EXPECT_THAT(read_file("later/report.md"), HasSubstr("(figures/mine-projections.svg)"));
  EXPECT_TRUE(exists("later/figures/mine-projections.png"));
}

TEST_F(Campaign, TheBuiltInStudiesRunAndShareTheirCases) {
  const Finished run =
      triptych("reproduce raycast-cpu raycast-variants --backend cpu --budget 0.01 --out r");
  ASSERT_EQ(run.status, 0) << run.complaints;
  EXPECT_THAT(read_file("r/report.md"), HasSubstr("Not measured: CUDA 2.0; "));
  const std::vector<std::string> variants = column("r/raycast-variants.csv", "median_ms");
  EXPECT_EQ(variants.size(), 4);
  EXPECT_THAT(variants, testing::Contains(column("r/raycast-cpu.csv", "median_ms").back()));
}

}  // namespace
}  // namespace triptych
