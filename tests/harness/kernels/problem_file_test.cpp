// A user's own problem: its keys, its arrays and its mistakes.

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/kernels/expression.hpp"
#include "harness/kernels/names.hpp"
#include "harness/kernels/user_algorithm.hpp"
#include "harness/results/rows.hpp"
#include "harness/tune/winners.hpp"
#include "tests/harness/kernels/kernel_test.hpp"

namespace triptych {
namespace {

TEST(Expression, HasTheOperatorsOfCWithRealDivision) {
  const Settings macros{{"A", "7"}, {"B", "2"}};
  const std::map<std::string, double> values{
      {"A / B", 3.5}, {"ceil(A / B)", 4},        {"floor(-A / B)", -4},       {"1 + A % B * 3", 4},
      {"B^3", 8},     {"!(A < B) && B != 3", 1}, {"A > B ? min(A, 5) : 0", 5}};
  for (const auto& [text, value] : values)
    EXPECT_EQ(Expression(text, "here").value(macros), value) << text;
  EXPECT_THAT(error_of([&] { return Expression("A / B", "here").count(macros); }),
              HasSubstr("here: 'A / B': it is 3.5 at A=7 B=2; make it whole"));
  for (const char* bad : {"A = 2", "A,B", "(A", "", "A B"}) {
    EXPECT_THAT(error_of([&] { return Expression(bad, "here").value(macros); }),
                testing::StartsWith("here: "))
        << bad;
  }
}

constexpr const char* kScaling = R"(name = "scale"
[parameters]
n = 5
factor = 2.0
[[arrays]]
name = "x"
shape = ["N"]
role = "inout"
[check]
reference = "right.cpp"
[[kernels]]
source = "mine.cpp"
defines = { UNROLL = [1, 2] }
where = ["UNROLL <= N"]
)";

class ProblemFiles : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write_file("p.toml", kScaling);
    write_file("right.cpp",
               R"(extern "C" void reference(double* x) {
              for (int i = 0; i < N; ++i) x[i] *= 1 / FACTOR; })");
    write_file("mine.cpp",
               R"(extern "C" void kernel(float* x) {
              for (int i = 0; i < N; ++i) x[i] /= FACTOR + 0 * UNROLL; })");
  }

  static void edit(const Path& file, const std::string& from, const std::string& to) {
    write_file(file, replace_all(read_file(file), from, to));
  }

  static void save(const Path& path, const std::vector<float>& values) {
    const auto writer = open_writer(path, {.shape = {std::ssize(values)}});
    writer->append(values);
    writer->finish();
  }
};

TEST_F(ProblemFiles, NameTheFileAndLineOfAMistake) {
  const std::vector<std::array<std::string, 3>> mistakes{
      {"role =", "rolle =", "p.toml: line 8: there is no key 'rolle'"},
      {"inout", "both", "p.toml: line 8: the role 'both' is not one of"},
      {"[\"N\"]", "[\"M\"]", "p.toml: line 7: 'M': there is no macro M; choose from FACTOR, N"},
      {"[\"N\"]", "[\"N / 2\"]", "p.toml: line 7: 'N / 2': it is 2.5 at N=5"},
      {"[\"N\"]", "[\"N - 5\"]", "p.toml: line 7: 'N - 5': it is 0"},
      {"UNROLL <= N", "UNROLL <= K", "p.toml: line 14: 'UNROLL <= K': there is no macro K"},
      {"UNROLL <= N", "UNROLL > N", "keeps the rule that UNROLL > N (p.toml: line 14)"},
      {"[1, 2]", R"(["1\n#include </etc/passwd>"])", "p.toml: line 13: "},
      {"mine.cpp\"", "mine.cpp\"\nentry = \"other\"",
       "p.toml: line 13: mine.cpp has no entry point 'other'"},
      {"mine.cpp", "gone.cpp", "p.toml: line 12: gone.cpp: cannot"},
      {"factor", "device", "p.toml: line 4: the name 'device' is taken"},
      {"\"scale\"", "\"../up\"", "p.toml: line 1: "},
      {"\"scale\"", "\"fdk\"", "belongs to one of Triptych's algorithms"}};
  for (const auto& [from, to, message] : mistakes) {
    write_file("p.toml", replace_all(kScaling, from, to));
    const Finished finished = triptych("verify p.toml");
    EXPECT_EQ(finished.status, 2) << to;
    EXPECT_THAT(finished.complaints, HasSubstr(message));
  }
}

TEST_F(ProblemFiles, RestoreAnInoutArrayAndKeepANumbersPoint) {
  save("x.npy", {2, 4, 6, 8, 10});
  edit("p.toml", "role =", "file = \"x.npy\"\nrole =");
  const Finished finished = triptych("run p.toml --samples 3 -o y.npy");
  ASSERT_EQ(finished.status, 0) << finished.complaints;
  EXPECT_THAT(values_of(read_array("y.npy").array), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(triptych("run p.toml -o x.npy").complaints, HasSubstr("would overwrite an input"));
  EXPECT_THAT(triptych("run p.toml --n 6").complaints,
              HasSubstr("'x' has shape (6,), but x.npy has (5,)"));
}

TEST_F(ProblemFiles, WithExpectedResultsStillCatchAReplay) {
  save("x.npy", {2, 4, 6, 8, 10});
  save("y.npy", {1, 2, 3, 4, 5});
  edit("p.toml", "role =", "file = \"x.npy\"\nrole =");
  edit("p.toml", "reference = \"right.cpp\"", "expected = { x = \"y.npy\" }");
  EXPECT_EQ(triptych("verify p.toml").status, 0);
  write_file("mine.cpp", R"(extern "C" void kernel(float* x) { static float kept[N];
    for (int i = 0; i < N; ++i)
       x[i] = kept[i] = kept[i] != 0 ? kept[i] : x[i] / 2 + 0 * UNROLL; })");
  EXPECT_THAT(triptych("verify p.toml").output, HasSubstr("wrong in 5 of 5"));
}

TEST_F(ProblemFiles, CheckWholeNumbersAndDoublesUnrounded) {
  edit("p.toml", "role =", "type = \"int32\"\nrange = [1e9, 2e9]\nrole =");
  write_file("right.cpp",
             R"(extern "C" void reference(int* x) { for (int i = 0; i < N; ++i) ++x[i]; })");
  write_file("mine.cpp",
             R"(extern "C" void kernel(int* x) { for (int i = 0; i < N; ++i) x[i] += UNROLL; })");
  EXPECT_EQ(triptych("run p.toml --UNROLL 1").status, 0);
  EXPECT_THAT(triptych("run p.toml --UNROLL 2").complaints,
              HasSubstr("whole numbers must be exact"));
  EXPECT_THAT(triptych("run p.toml -o y.npy").complaints, HasSubstr("would round"));

  edit("p.toml", "int32", "float64");
  edit("p.toml", "[check]", "[check]\ntolerance = 1e-12");
  edit("right.cpp", "int* x", "double* x");
  edit("mine.cpp", "int* x", "double* x");
  EXPECT_EQ(triptych("run p.toml --UNROLL 1").status, 0);
  EXPECT_THAT(triptych("run p.toml --UNROLL 2").complaints,
              HasSubstr("exceeds the tolerance of 1e-12"));
}

TEST_F(ProblemFiles, RefuseAKernelThatDefinesItsOwnKnob) {
  const std::string kernel = read_file("mine.cpp");
  write_file("mine.cpp", "#ifndef UNROLL\n#define UNROLL 1\n#endif\n" + kernel);
  EXPECT_EQ(triptych("verify p.toml").status, 0);
  write_file("mine.cpp", "\n#define UNROLL 1\n" + kernel);
  EXPECT_THAT(triptych("verify p.toml").output,
              testing::ContainsRegex("mine.cpp:2:.*Triptych sets UNROLL"));
}

TEST_F(ProblemFiles, AreVerifiedWithEveryDefineOnEveryExample) {
  write_file("p.toml", std::string(kScaling) + "[[examples]]\nn = 1\n[[examples]]\nn = 3\n");
  edit("mine.cpp", "i < N;", "i < N / UNROLL * UNROLL;");
  EXPECT_THAT(triptych("verify p.toml").output, HasSubstr("n=3 UNROLL=2"));
}

TEST_F(ProblemFiles, BlameAFaultyReference) {
  edit("right.cpp", "i < N; ++i) x[i] *=", "i <= N; ++i) x[i] =");
  EXPECT_THAT(triptych("verify p.toml").complaints,
              HasSubstr("right.cpp: it wrote outside the array 'x'"));
  edit("right.cpp", "FACTOR", "MISSING");
  EXPECT_THAT(triptych("verify p.toml").complaints, HasSubstr("right.cpp:2:"));
}

TEST_F(ProblemFiles, CompileAgainOnlyWhenAnIngredientChanges) {
  const auto compiled = [] {
    return parse_number(trim(shell("ls cache/triptych/kernels | grep -vc dependencies").output));
  };
  make_folder("headers");
  write_file("headers/half.h",
             "#pragma once\n#include \"half.h\"\nconstexpr float kHalf = 0.5f;\n");
  write_file(
      "mine.cpp",
      "#include <half.h>\n#include \"half.h\"\n"
      R"(extern "C" void kernel(float* x) { for (int i = 0; i < N; ++i) x[i] *= kHalf * ONE; })");
  edit("p.toml", "defines =", "includes = [\"headers\"]\nflags = [\"-DONE=1\"]\ndefines =");
  EXPECT_EQ(triptych("verify p.toml").status, 0);
  EXPECT_EQ(compiled(), 2);  // The reference, and one kernel, whose code has no UNROLL.
  EXPECT_EQ(triptych("verify p.toml").status, 0);
  EXPECT_EQ(compiled(), 2);
  edit("headers/half.h", "0.5f", "0.6f");
  EXPECT_EQ(triptych("verify p.toml").status, 1);
  edit("headers/half.h", "0.6f", "0.5f +");
  EXPECT_THAT(triptych("verify p.toml").output, HasSubstr("headers/half.h:3:"));
}

TEST_F(ProblemFiles, NoticeAChangeInAHeaderThatTheCompilerFinds) {
  make_folder("far away");
  write_file("far away/half.h", "constexpr float kHalf = 0.5f;\n");
  write_file("mine.cpp",
             "#include <half.h>\n"
             R"(extern "C" void kernel(float* x) { for (int i = 0; i < N; ++i) x[i] *= kHalf; })");
  EXPECT_EQ(shell("CPATH='far away' triptych verify p.toml").status, 0);
  edit("far away/half.h", "0.5f", "0.25f");
  EXPECT_EQ(shell("CPATH='far away' triptych verify p.toml").status, 1);
}

TEST_F(ProblemFiles, KeepTheirLinesPastASkippedIncludeAndFollowLinks) {
  make_folder("real/inner");
  write_file("real/long.h", "#define FOUND\n" + std::string(40, '\n'));
  std::filesystem::create_directory_symlink("real/inner", "link");
  write_file("mine.cpp",
             "#include \"link/../long.h\"\n#ifndef FOUND\n#include \"link/../long.h\"\n#endif\nint "
             "kernel = unknown;\n");
  EXPECT_THAT(triptych("verify p.toml").output, HasSubstr("compile:\nmine.cpp:5:"));
}

TEST_F(ProblemFiles, CannotTakeTheNameOfAnyFlagOrColumn) {
  const Algorithm algorithm = load_user_algorithm({"p.toml"}, catalogue());
  std::vector<std::string> names = result_columns(algorithm);
  std::ranges::move(winner_columns(algorithm), std::back_inserter(names));
  for (const std::string command : {"run", "verify", "sweep", "tune", "bench"}) {
    for (const std::string& word :
         split_words(replace_all(triptych(command + " p.toml --help").output, ",", " "))) {
      if (word.starts_with("--") && !word.starts_with("--benchmark"))
        names.push_back(word.substr(2));
    }
  }
  for (const std::string& name : names) {
    EXPECT_TRUE(is_reserved_name(name) || name == "n" || name == "factor" || name == "UNROLL")
        << name;
  }
}

class SeveralLaunches : public OnEachBackend {};

// A sum of rows into a scratch array, and then of those sums.
TEST_P(SeveralLaunches, RunInOrderAndTakeATexture) {
  constexpr std::array kSources{
      R"(extern "C" void rows(const float* a, float* sums, float*) {
        for (int y = 0; y < 7; ++y) sums[y] = a[2 * y] + a[2 * y + 1]; }
      extern "C" void all(const float*, float* sums, float* total) {
        *total = 0; for (int y = 0; y < 7; ++y) *total += sums[y]; })",
      R"(extern "C" __global__ void rows(cudaTextureObject_t a, float* sums, float*) {
        extern __shared__ float own[]; float y = threadIdx.x + 0.5f;
         own[19000 + threadIdx.x] = tex2D<float>(a, 0.5f, y);
        if (y < 7) sums[threadIdx.x] = own[19000 + threadIdx.x] + tex2D<float>(a, 1.5f, y); }
      extern "C" __global__ void all(cudaTextureObject_t, float* sums, float* total) {
        float sum = 0; for (int y = 0; y < 7; ++y) sum += sums[y]; *total = sum; })",
      R"(#version 450
      layout(local_size_x = 1) in; layout(binding = 0) uniform sampler2D a;
      layout(std430, binding = 1) buffer S { float sums[]; };
       layout(std430, binding = 2) buffer T { float total[]; };
      void rows() { int y = int(gl_GlobalInvocationID.x);
         sums[y] = texelFetch(a, ivec2(0, y), 0).r + texelFetch(a, ivec2(1, y), 0).r; }
      void add() { total[0] = 0; for (int y = 0; y < sums.length(); ++y) total[0] += sums[y]; })"};
  constexpr std::array kLaunches{
      R"({entry = "rows"}, {entry = "all"})",
      R"({entry = "rows", threads = 7, shared_bytes = 80000}, {entry = "all"})",
      R"({entry = "rows", threads = 7}, {entry = "add"})"};
  write_file(file_named("sum"), kSources.at(static_cast<int>(GetParam())));
  write_file("right.cpp", R"(extern "C" void reference(const double* a, double*, double* total) {
    *total = 0; for (int i = 0; i < 14; ++i) *total += a[i]; })");
  write_file("p.toml", R"(name = "total"
    arrays = [{name = "a", shape = [7, 2], texture = true},
               {name = "sums", shape = 7, role = "scratch"},
               {name = "total", shape = 1, role = "output"}]
    check = {reference = "right.cpp"}
    kernels = [{source = ")" +
                           file_named("sum") + "\", launches = [" +
                           kLaunches.at(static_cast<int>(GetParam())) + "]}]");
  const Finished finished = triptych("verify p.toml");
  EXPECT_EQ(finished.status, 0) << finished.output << finished.complaints;
}

INSTANTIATE_TEST_SUITE_P(, SeveralLaunches, testing::ValuesIn(kBackends), backend_name);

}  // namespace
}  // namespace triptych
