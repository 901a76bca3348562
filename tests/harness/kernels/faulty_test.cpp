// What each kind of faulty kernel gets.
#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/formats/array_file.hpp"
#include "tests/harness/kernels/kernel_test.hpp"

namespace triptych {
namespace {

class FaultyKernel : public OnEachBackend {
 protected:
  // A kernel for `increment` that does `body` for each pixel `i`. The body is in line 9.
  static void write_kernel(const std::string& body, const std::string& globals = "") {
    constexpr std::array kHeads{
        "\n\n\n\n\nextern \"C\" void kernel(float* image, float* result) {\n"
        "for (int i = 0; i < SIZE_X * SIZE_Y; ++i) {\n",
        "\n\n\nextern \"C\" __global__ void kernel(float* image, float* result) {\n"
        "int x = blockIdx.x * BLOCK_X + threadIdx.x, y = blockIdx.y * BLOCK_Y + threadIdx.y;\n"
        "int i = y * SIZE_X + x;\nif (x < SIZE_X && y < SIZE_Y) {\n",
        "layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y) in;\n"
        "layout(std430, binding = 0) buffer A { float image[]; };\n"
        "layout(std430, binding = 1) buffer B { float result[]; };\n"
        "void main() { ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"
        "int i = at.y * SIZE_X + at.x;\nif (at.x < SIZE_X && at.y < SIZE_Y) {\n"};
    const std::string version = GetParam() == Backend::gl ? "#version 450\n" : "";
    write_file(file_named("bad"), fmt::format("{}{}\n{}{}\n}}}}\n", version, globals,
                                              kHeads.at(static_cast<int>(GetParam())), body));
  }

  // Sweeps it before a kernel that is right, which must not suffer. Returns "STATUS: NOTE".
  static std::string verdict(const std::string& flags = "") {
    triptych("new increment " + file_named("good"));
    std::filesystem::remove_all("r");
    const Finished finished =
        triptych(fmt::format("sweep increment --size 40x30 --kernel {} --kernel {} --variant "
                             "bad,good --budget 0 --out r --json {}",
                             file_named("bad"), file_named("good"), flags));
    EXPECT_TRUE(std::filesystem::exists("r/increment.csv")) << finished.complaints;
    const std::vector<std::string> statuses = column("r/increment.csv", "status");
    EXPECT_THAT(statuses, ElementsAre(testing::_, "ok")) << finished.complaints;
    const nlohmann::json row = compute_row_of(finished);
    return row.at("status").get<std::string>() + ": " + row.at("note").dump();
  }

  static auto is(const std::string& status, const std::string& words) {
    return AllOf(testing::StartsWith(status + ": "), HasSubstr(words));
  }

  // Declares what a kernel keeps from one run to the next.
  static std::string kept(const std::string& declaration) {
    return (GetParam() == Backend::cuda ? "__device__ " : "static ") + declaration;
  }
};

TEST_P(FaultyKernel, ThatDoesNotCompileGetsTheUsersFileAndLine) {
  write_kernel("result[i] = image[i] + UNKNOWN;");
  EXPECT_THAT(verdict(),
              AllOf(is("failed", "UNKNOWN"), testing::ContainsRegex(file_named("bad") + "[:(]9")));
}

TEST_P(FaultyKernel, BeyondTheDeviceNamesTheLimit) {
  if (GetParam() == Backend::cpu) {
    write_kernel("result[i] = image[i] + 1;");
    EXPECT_THAT(triptych("run increment --kernel bad.cpp --memory-limit 1M").complaints,
                HasSubstr("memory"));
    return;
  }
  const bool is_cuda = GetParam() == Backend::cuda;
  write_kernel(is_cuda ? "tile[i] = 1; __syncthreads(); result[i] = image[i] + tile[i * 97];"
                       : "tile[i] = 1; result[i] = image[i] + tile[i * 97];",
               is_cuda ? "__shared__ float tile[1 << 20];" : "shared float tile[1 << 20];");
  EXPECT_THAT(to_lower(verdict()), is("unsupported", "shared"));
  write_kernel("result[i] = image[i] + 1;");
  EXPECT_THAT(triptych("run increment --block 64x64 --kernel " + file_named("bad")).complaints,
              HasSubstr("4096 threads exceeds this device's limit"));
}

TEST_P(FaultyKernel, ThatCrashesOrHangsSaysWhich) {
  if (GetParam() == Backend::gl)
    GTEST_SKIP() << "a driver keeps a shader in its buffers, and may end its loops";
  const bool is_cuda = GetParam() == Backend::cuda;
  write_kernel(is_cuda ? "result[i + (1LL << 40)] = 1;" : "__builtin_trap();");
  EXPECT_THAT(verdict(), is("failed", is_cuda ? "crashed" : "worker process"));
  write_kernel(is_cuda ? "for (int ms = 0; ms < 20000; ++ms) __nanosleep(1000000);" : "sleep(20);",
               is_cuda ? "" : "#include <unistd.h>");
  EXPECT_THAT(verdict("--timeout 1"), is("failed", "timeout"));
}

TEST_P(FaultyKernel, WithWrongOrUnwrittenValuesGetsTheirCountAndTheWorst) {
  write_kernel("result[i] = i == 83 ? -5.0 : i < 2 ? 0.0 : image[i] + 1;");
  EXPECT_THAT(verdict(), is("wrong",
                            "wrong in 3 of 1200 values checked, and worst at result(2, 3), which "
                            "is -5 and should be 1."));
  write_kernel("if (i != 45) result[i] = image[i] + 1;");
  EXPECT_THAT(verdict(), is("wrong", "never written: 1, from result(1, 5) on"));
}

TEST_P(FaultyKernel, ThatWritesOutsideOrChangesAnInputNamesTheArray) {
  write_kernel("result[i] = image[i] + 1; result[i + 1200] = image[i + 1200];");
  EXPECT_THAT(verdict(), is("wrong", "wrote outside the array 'result', at element 1200 of 1200"));
  write_kernel("image[i] += 1; result[i] = image[i];");
  EXPECT_THAT(verdict(), is("wrong", "changed the input 'image', first at (0, 0)"));
  if (GetParam() == Backend::gl) return;
  write_kernel("result[i] = image[i] + 1; if (i == 0) image[-1] = 0;");
  EXPECT_THAT(verdict(), is("wrong", "wrote outside the array 'image', at element -1"));
}

TEST_P(FaultyKernel, ThatIsRightOnlyOnceOrReplaysIsWrong) {
  if (GetParam() == Backend::gl) GTEST_SKIP() << "a shader keeps nothing between runs";
  write_kernel("result[i] = image[i] + ++calls[i];", kept("int calls[1200];"));
  EXPECT_THAT(verdict(), is("wrong", "on a later run"));
  write_kernel("if (first[i] == 0) first[i] = image[i] + 1; result[i] = first[i];",
               kept("float first[1200];"));
  EXPECT_THAT(verdict(), is("wrong", "on a later run, with other inputs"));
}

// The late work takes at least 30 ms, and nothing can make it take less.
TEST_P(FaultyKernel, ThatLeavesWorkRunningIsTimedWithIt) {
  if (GetParam() == Backend::gl) GTEST_SKIP() << "a shader cannot start work";
  if (GetParam() == Backend::cuda) {
    write_kernel(
        "if (i == 0) late<<<1, 1, 0, cudaStreamFireAndForget>>>(image, result);",
        "__global__ void late(float* in, float* out) { long long start = clock64(); while "
        "(clock64() - start < 100000000) {} for (int i = 0; i < 1200; ++i) out[i] = in[i] + 1; }");
  } else {
    write_kernel("if (i == 0) std::thread(late, image, result).detach();",
                 "#include <thread>\nvoid late(float* in, float* out) { using namespace "
                 "std::chrono; auto end = steady_clock::now() + 30ms; while (steady_clock::now() < "
                 "end) {} for (int i = 0; i < 1200; ++i) out[i] = in[i] + 1; }");
  }
  EXPECT_THAT(verdict(), is("ok", ""));
  EXPECT_GE(parse_number(column("r/increment.csv", "median_ms").at(0)), 30);
}

TEST_P(FaultyKernel, IsExplainedByArraysAndAPicture) {
  write_kernel("result[i] = image[i] + (i == 83 ? 4.0 : 1.0);");
  verdict("--explain why");
  const Path folder = "why/increment-" + to_string(GetParam()) + "-bad";
  const Array difference = read_array(folder / "difference.npy").array;
  EXPECT_THAT(difference.layout().shape, ElementsAre(30, 40));
  EXPECT_NEAR(difference.values()[83], 3, 1e-6);
  EXPECT_NEAR(difference.values()[84], 0, 1e-6);
  EXPECT_NEAR(read_array(folder / "result.npy").array.values()[83] -
                  read_array(folder / "reference.npy").array.values()[83],
              3, 1e-6);
  EXPECT_GT(read_array(folder / "picture.png").array.layout().count(), 1200);
}

INSTANTIATE_TEST_SUITE_P(, FaultyKernel, testing::ValuesIn(kBackends), backend_name);

}  // namespace
}  // namespace triptych
