// The commands that store no run, end to end.
#include <nlohmann/json.hpp>

#include "harness/formats/array_file.hpp"
#include "harness/tables/csv.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using CommandLine = InScratchFolder;
using nlohmann::json;
using std::filesystem::exists;

std::string small_run(const std::string& flags) {
  return "run raycast --backend cpu --size 8 --detector 6x4 " + flags;
}

void expect_refusal(const std::string& arguments, const std::string& cause) {
  const Finished finished = triptych(arguments);
  EXPECT_EQ(finished.status, 2) << arguments;
  EXPECT_THAT(finished.complaints, HasSubstr(cause)) << arguments;
  EXPECT_EQ(finished.output, "") << arguments;
}

std::vector<std::string> backends_present() {
  std::vector<std::string> present;
  for (const json& device : json::parse(triptych("devices --json").output)) {
    if (device["available"] && device["device"] == 0) present.push_back(device["backend"]);
  }
  return present;
}

TEST_F(CommandLine, RunProjectsAFileOnEveryBackend) {
  write_file("v.mha",
             "NDims = 3\nDimSize = 2 3 1\nElementSpacing = 1 2 4\nElementType = MET_UCHAR\n"
             "ElementDataFile = LOCAL\n\5\5\5\5\5\5");
  write_file("angles.txt", "degrees\n0\n90\n");
  ASSERT_THAT(backends_present(), testing::Contains("cpu"));
  for (const std::string& backend : backends_present()) {
    const Finished run = triptych(
        "run raycast --volume v.mha --angles angles.txt --detector 1 "
        "-o p.npy --preview p.png --backend " +
        backend);
    ASSERT_EQ(run.status, 0) << run.complaints;
    EXPECT_THAT(run.complaints, HasSubstr("Running " + backend + " tuned on"));
    EXPECT_THAT(values_of(read_array("p.npy").array),
                ElementsAre(testing::FloatNear(30, 1e-3), testing::FloatNear(10, 1e-3)));
    EXPECT_TRUE(exists("p.png"));
  }
}

TEST_F(CommandLine, VectorsGiveWhatTheirOrbitGives) {
  write_file("vectors.csv", "0,-750,0,0,450,-1,1,0,0,0,0,1\n750,0,0,-450,0,-1,0,1,0,0,0,1\n");
  ASSERT_EQ(triptych(small_run("--vectors vectors.csv -o a.npy")).status, 0);
  ASSERT_EQ(
      triptych(small_run("--pixel 1 --offset-v -1 --projections 2 --arc 180 -o b.npy")).status, 0);
  EXPECT_EQ(read_file("a.npy"), read_file("b.npy"));
}

TEST_F(CommandLine, GeometryFromAFileKeepsDoublePrecision) {
  // The ray passes a hair outside the volume, and float32 would round it onto the face.
  write_file("vectors.txt", "2.00000001 -750 0 2.00000001 450 0 1 0 0 0 0 1\n");
  ASSERT_EQ(
      triptych("run raycast --backend cpu --size 8 --detector 1 --vectors vectors.txt -o p.npy")
          .status,
      0);
  EXPECT_THAT(values_of(read_array("p.npy").array), ElementsAre(0));
}

TEST_F(CommandLine, RunAndInfoSpeakJson) {
  const Finished run =
      triptych(small_run("--projections 3 --pixel 2x3 -o p.mha --compress --json"));
  const json compute = json::parse(run.output).at(3);
  EXPECT_EQ(compute["stage"], "compute");
  EXPECT_EQ(compute["status"], "ok");
  EXPECT_EQ(compute["projections"], 3);

  const json info = json::parse(triptych("info p.mha --json").output);
  EXPECT_EQ(info["shape"], json({3, 4, 6}));
  EXPECT_EQ(info["spacing"], json({1, 3, 2}));
  EXPECT_EQ(info["dtype"], "float32");
  EXPECT_EQ(info["min"], 0);
}

TEST_F(CommandLine, BadUsageNamesItsCause) {
  expect_refusal("", "a command is missing");
  expect_refusal("frobnicate", "no command 'frobnicate'");
  expect_refusal("run", "needs ALGORITHM");
  expect_refusal("run raycst", "choose from raycast");
  expect_refusal("run raycast --stpe 1", "--stpe");
  expect_refusal("run raycast --step 0", "--step: 0 is outside");
  expect_refusal("run raycast --backend vulkan", "no backend 'vulkan'");
  expect_refusal("run raycast --backend cpu --variant atlas", "no variant 'atlas'");
  expect_refusal("run raycast --backend cpu --block 8x8", "cpu tuned has no --block");
  expect_refusal("run raycast --device 99", "--device 99");
  expect_refusal("run raycast --detector 65536", "2^31 pixels");
  expect_refusal("run raycast --volume absent.npy", "absent.npy: cannot open");
  expect_refusal("report .", "no run.json");
}

TEST_F(CommandLine, ABackendThatCannotRunIsAnErrorAndNoFallBack) {
  expect_refusal("run raycast --backend cuda --device 99 -o p.npy", "cuda backend cannot run here");
  EXPECT_FALSE(exists("p.npy"));
}

TEST_F(CommandLine, ABadDestinationIsFoundBeforeTheWork) {
  const Finished run = triptych(small_run("-o no/such/folder/p.npy"));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.complaints, AllOf(HasSubstr("cannot create"), Not(HasSubstr("Running"))));
  expect_refusal(small_run("-o p.jpeg"), "written to .npy");
}

TEST_F(CommandLine, AnInputIsNeitherOverwrittenNorTakenWithNaN) {
  const auto writer = open_writer("v.npy", {.shape = {1, 2, 2}});
  writer->append(std::vector<float>{1, 2, NAN, 4});
  writer->finish();
  expect_refusal("run raycast --volume v.npy", "the value at (0, 1, 0) is nan");
  ASSERT_EQ(triptych(small_run("-o v.npy")).status, 0);
  expect_refusal("run raycast --volume v.npy --voxel 1 -o ./v.npy", "would overwrite an input");
  ASSERT_EQ(triptych("info v.npy --preview v.png").status, 0);
  expect_refusal("info v.png --preview ./v.png", "would overwrite an input");

  write_file("scan.raw", "precious");
  write_file("header.mhd",
             "NDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\nElementDataFile = scan.raw\n");
  expect_refusal("run raycast --volume header.mhd --voxel 1 -o scan.mhd",
                 "scan.raw: this would overwrite");
  EXPECT_EQ(read_file("scan.raw"), "precious");
}

TEST_F(CommandLine, AWrongResultIsNotSaved) {
  const Finished run = run_beside("triptych_faulty", small_run("--variant two-percent -o p.npy"));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.complaints, HasSubstr("an error of 0.02 exceeds"));
  EXPECT_FALSE(exists("p.npy"));
}

TEST_F(CommandLine, VerifyPassesTheRightAndFailsTheWrong) {
  const Finished right = triptych("verify raycast --backend cpu --json");
  EXPECT_EQ(right.status, 0);
  EXPECT_EQ(json::parse(right.output).at(1)["status"], "ok");
  const Finished wrong = run_beside("triptych_faulty", "verify --variant missing-edge,plain");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.output, testing::ContainsRegex("missing-edge +wrong"));
}

TEST_F(CommandLine, ListAndHelpDeriveFromTheDeclaration) {
  const json raycast = json::parse(triptych("list raycast --json").output).at(0);
  EXPECT_EQ(raycast["parameters"].at(0)["name"], "size");
  EXPECT_EQ(raycast["studies"].at(0)["name"], "raycast-apis");
  EXPECT_THAT(triptych("list raycast").output, HasSubstr("--sampling steps|slices"));
  EXPECT_THAT(triptych("sweep raycast --help").output, HasSubstr("[0.25 voxels]"));
  EXPECT_THAT(triptych("run fdk --help").output, HasSubstr("or tuned [by variant]"));
  EXPECT_THAT(triptych("live --help").output, testing::ContainsRegex("--iterations[^[]*\\[5]"));
  EXPECT_THAT(triptych("list fdk").output, HasSubstr("block=8x16 run-length=8"));
}

TEST_F(CommandLine, BenchWritesValidOutputAndFailsOnAWrongResult) {
  const std::string cases = "bench raycast --size 8 --detector 8 --budget 0 --variant plain,zeros ";
  const Finished as_json = run_beside("triptych_faulty", cases + "--benchmark_format=json");
  EXPECT_EQ(as_json.status, 1);
  const json benchmarks = json::parse(as_json.output)["benchmarks"];
  EXPECT_EQ(benchmarks.at(0)["error_occurred"], true);
  EXPECT_GT(benchmarks.at(1)["real_time"], 0);

  const Finished as_csv =
      run_beside("triptych_faulty", cases + "--benchmark_format=csv --benchmark_filter=plain");
  EXPECT_EQ(as_csv.status, 0);
  EXPECT_THAT(cell(parse_csv(as_csv.output).rows.at(0), "name"), HasSubstr("raycast/cpu/plain"));
}

TEST_F(CommandLine, BenchStaysValidAfterACaseWithNoTimeAndWithRepetitions) {
  const std::string cases =
      "bench raycast --size 8 --detector 8 --budget 0 --variant refuses,plain "
      "--benchmark_repetitions=2 --benchmark_out=saved ";
  const auto expect_valid_csv = [](const std::string& text) {
    const CsvTable table = parse_csv(text);
    EXPECT_EQ(cell(table.rows.at(0), "error_message"), "unsupported: beyond its limit");
    EXPECT_GT(number_in(table.rows.at(2), "total_ms"), 0);
    EXPECT_THAT(text, Not(HasSubstr("nan")));
    EXPECT_EQ(std::ranges::count(text, '\n'), 1 + table.rows.size());
  };
  expect_valid_csv(run_beside("triptych_faulty", cases + "--benchmark_format=csv").output);
  EXPECT_TRUE(json::accept(read_file("saved")));

  const std::string the_other_way = "--benchmark_format=json --benchmark_out_format=csv";
  EXPECT_TRUE(json::accept(run_beside("triptych_faulty", cases + the_other_way).output));
  expect_valid_csv(read_file("saved"));
}

TEST_F(CommandLine, GlfwIsAnotherWayToAContext) {
  const auto run = run_process({"xvfb-run", "-a", "env", "TRIPTYCH_GL_CONTEXT=glfw",
                                program_path("triptych"), "verify", "--variant", "fragment"});
  if (!run) GTEST_SKIP() << "xvfb-run is not installed";
  EXPECT_EQ(run.value_or(Finished{}).status, 0) << run.value_or(Finished{}).complaints;
}

TEST_F(CommandLine, TheLungLooksTheSameOnEveryBackend) {
  const Path lung = real_data("ct/lung.mha").value_or("");
  if (lung.empty()) GTEST_SKIP() << "TRIPTYCH_DATA has no ct/lung.mha";
  std::vector<std::vector<float>> results;
  for (const std::string& backend : backends_present()) {
    const std::string flags =
        " --water none --detector 128 --pixel 4.8 --projections 5 -o p.npy --backend ";
    ASSERT_EQ(
        triptych("run raycast --volume " + lung.string().append(flags).append(backend)).status, 0);
    results.push_back(values_of(read_array("p.npy").array));
    const auto [low, high] = std::ranges::minmax(results.front());
    EXPECT_THAT(results.back(),
                testing::Pointwise(testing::FloatNear(0.003 * (high - low)), results.front()));
  }
}

}  // namespace
}  // namespace triptych
