// The starters and the examples are right.

#include "backends/support/text.hpp"
#include "harness/kernels/kernel_variant.hpp"
#include "harness/kernels/user_algorithm.hpp"
#include "tests/harness/kernels/kernel_test.hpp"

namespace triptych {
namespace {

class Examples : public OnEachBackend {
 protected:
  static void expect_verified(const std::string& arguments) {
    const Finished finished = triptych("verify " + arguments + " " + backend_flag());
    EXPECT_EQ(finished.status, 0) << arguments << "\n" << finished.output << finished.complaints;
    EXPECT_THAT(finished.output, Not(HasSubstr("unsupported")));
  }
};

TEST_P(Examples, EveryContractHasAStarterThatPasses) {
  for (const Algorithm& algorithm : catalogue()) {
    if (!algorithm.contract) continue;
    const std::string file = file_named(algorithm.name);
    ASSERT_EQ(triptych("new " + algorithm.name + " " + file).status, 0);
    expect_verified(algorithm.name + " --kernel " + file);
  }
}

TEST_P(Examples, TheStarterProblemPassesWithEveryDefine) {
  ASSERT_EQ(triptych("new problem smooth").status, 0);
  expect_verified("smooth/problem.toml");
  const Finished swept =
      triptych("sweep smooth --width 50,70 --height 9 --budget 0 --out r " + backend_flag());
  EXPECT_EQ(column("r/smooth.csv", GetParam() == Backend::cpu ? "TILE" : "ROWS").size(), 6)
      << swept.complaints;
}

TEST_P(Examples, TheOthersPass) {
  if (!exists(example_path("")) || GetParam() == Backend::gl)
    GTEST_SKIP() << "they are in the sources, for cpu and cuda";
  expect_verified(example_path("vector-sum"));
  if (GetParam() != Backend::cuda) return;
  expect_verified(example_path("matmul").string() + " --DEPTH 16 --PADDING 4");
  EXPECT_EQ(
      triptych("reproduce --out r " + example_path("backproject/ladder.toml").string()).status, 0);
  EXPECT_THAT(column("r/ladder.csv", "status"), AllOf(testing::SizeIs(6), testing::Each("ok")));
}

INSTANTIATE_TEST_SUITE_P(, Examples, testing::ValuesIn(kBackends), backend_name);

class WithoutAGpu : public InScratchFolder {};

TEST_F(WithoutAGpu, ABackProjectorMustTakeAnyMatrix) {
  triptych("new backproject whole.cpp");
  for (const char* term : {" + m[10] * z", " + m[2] * z", "t <= 0 || "}) {
    write_file("short.cpp", replace_all(read_file("whole.cpp"), term, ""));
    EXPECT_THAT(triptych("verify backproject --kernel short.cpp").output, HasSubstr("wrong in"))
        << term;
  }
}

TEST_F(WithoutAGpu, EveryCudaExampleCompiles) {
  if (!kBuiltWithCuda || !exists(example_path("")))
    GTEST_SKIP() << "it takes CUDA, and the sources";
  std::vector<Definition> definitions{
      {example_path("vector-sum")}, {example_path("blur")}, {example_path("matmul")}};
  for (const auto& starter : std::filesystem::directory_iterator(example_path("starters")))
    definitions.push_back({starter.path().filename(), {starter.path() / "kernel.cu"}});
  for (const auto& step : std::filesystem::directory_iterator(example_path("backproject"))) {
    if (extension_of(step) == ".cu") definitions.push_back({"backproject", {step.path()}});
  }
  const DeviceInfo device{.blocks = {{1024, 1024, 64}, 1024}, .architecture = "sm_90"};
  for (const Definition& definition : definitions) {
    const Algorithm algorithm = load_user_algorithm(definition, catalogue());
    const Settings macros = problem_macros(algorithm.parameters, *algorithm.pose({}, {}));
    for (const Variant& variant : algorithm.variants) {
      if (variant.file == nullptr || variant.backend != Backend::cuda) continue;
      EXPECT_EQ(error_of([&] {
                  variant.file->compile(macros.with(defaults_of(parameters_of(variant.knobs))),
                                        device);
                }),
                "no error");
    }
  }
}

}  // namespace
}  // namespace triptych
