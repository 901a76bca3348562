// A kernel file is a variant like any other: in studies, runs, reports and tunings.

#include "backends/support/text.hpp"
#include "harness/tables/csv.hpp"
#include "tests/harness/kernels/kernel_test.hpp"

namespace triptych {
namespace {

// SLEEP decides its time.
constexpr const char* kSleeper = R"(#include <unistd.h>
extern "C" void kernel(const float* image, float* result) {
  usleep(1000 * SLEEP);
  for (int i = 0; i < SIZE_X * SIZE_Y; ++i) result[i] = image[i] + 1;
})";

class KernelVariant : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write_file("Mine.cpp", kSleeper);
  }

  static Finished with_kernel(const std::string& command, const std::string& flags) {
    return triptych(command + " increment --size 8 --threads 1 --backend cpu --kernel Mine.cpp " +
                    flags);
  }
};

TEST_F(KernelVariant, IsSweptBesideTheOthersWithAColumnForEachDefine) {
  ASSERT_EQ(with_kernel("sweep", "--define SLEEP=0:3 --where SLEEP!=2 --budget 0 --out r").status,
            0);
  EXPECT_THAT(column("r/increment.csv", "variant"), ElementsAre("plain", "Mine", "Mine", "Mine"));
  EXPECT_THAT(column("r/increment.csv", "SLEEP"), ElementsAre("", "0", "1", "3"));
  EXPECT_THAT(with_kernel("bench", "--define SLEEP=0 --budget 0").output,
              HasSubstr("increment/cpu/Mine/"));
  EXPECT_THAT(with_kernel("run", "--define SLEEP=1,2").output,
              AllOf(HasSubstr("cpu Mine"), HasSubstr("SLEEP=1")));
}

TEST_F(KernelVariant, RefusesWhatCannotBeMeant) {
  EXPECT_THAT(with_kernel("run", "--define SLEP=1").complaints,
              HasSubstr("--define: no kernel uses SLEP"));
  EXPECT_THAT(with_kernel("run", "--define SIZE_X=1").complaints, HasSubstr("SIZE_X is taken"));
  EXPECT_THAT(with_kernel("tune", "--define SLEEP=1,2 --where SLEEP>2").complaints,
              HasSubstr("no candidate of cpu Mine keeps the rule that SLEEP>2"));
  EXPECT_THAT(with_kernel("tune", "--define SLEEP=1,2 --header Mine.cpp").complaints,
              HasSubstr("overwrite"));
  EXPECT_THAT(with_kernel("tune", "--define SLEEP=1,2 --objective energy").complaints,
              HasSubstr("needs an NVIDIA GPU"));
  EXPECT_THAT(triptych("verify fdk --kernel Mine.cpp").complaints, HasSubstr("these do: raycast"));
  EXPECT_THAT(triptych("new increment Mine.cpp").complaints, HasSubstr("exists already"));
  EXPECT_EQ(read_file("Mine.cpp"), kSleeper);
}

TEST_F(KernelVariant, RunsKeepTheirSourcesAndOpenWithNoCompiler) {
  with_kernel("sweep", "--define SLEEP=0 --budget 0 --out before");
  write_file("Mine.cpp", replace_all(kSleeper, "1000 * SLEEP", "1000 * SLEEP + 1"));
  EXPECT_THAT(with_kernel("sweep", "--define SLEEP=0 --budget 0 --out before").complaints,
              HasSubstr("other versions of them"));
  with_kernel("sweep", "--define SLEEP=0 --budget 0 --out after");
  EXPECT_EQ(shell("cat before/kernels/*/Mine.cpp").output, kSleeper);

  const Finished opened = shell(
      "rm -r Mine.cpp cache; export CXX=false; triptych report before after --out both && triptych "
      "compare before after");
  EXPECT_EQ(opened.status, 0) << opened.complaints;
  EXPECT_THAT(opened.output, HasSubstr("cpu Mine"));
  EXPECT_FALSE(std::filesystem::exists("cache"));
}

TEST_F(KernelVariant, ServesInAStudyWhosePathsAreItsOwn) {
  triptych("new problem in/blur");
  write_file("in/own.toml",
             "algorithm = 'blur/problem.toml'\n[axes]\nwidth = [8, 9]\nheight = 3\nTILE = "
             "64\n[[series]]\nbackend = 'cpu'\nvariant = 'blur'\n");
  write_file("in/ours.toml",
             "algorithm = 'increment'\nkernels = ['../Mine.cpp']\ndefines = { SLEEP = [0, 1] "
             "}\n[axes]\nsize = 8\nSLEEP = [0, 1]\n");
  const Finished finished =
      triptych("reproduce in/own.toml in/ours.toml --backend cpu --budget 0 --out r");
  ASSERT_EQ(finished.status, 0) << finished.complaints;
  EXPECT_THAT(column("r/own.csv", "width"), ElementsAre("8", "9"));
  EXPECT_THAT(column("r/ours.csv", "SLEEP"), testing::UnorderedElementsAre("", "0", "1"));
  EXPECT_THAT(shell("rm -r in Mine.cpp; triptych report r --print-all").output,
              AllOf(HasSubstr("cpu blur"), HasSubstr("cpu Mine")));
}

TEST_F(KernelVariant, TunesIntoAHeaderAndAWinnerThatIsTiedToItsSource) {
  const std::string defines = "--define SLEEP=60,0,30";
  const Finished tuned = with_kernel("tune", defines + " --header best.h --out r --time-limit 60");
  ASSERT_EQ(tuned.status, 0) << tuned.complaints;
  EXPECT_THAT(read_file("best.h"), testing::EndsWith("\n#define THREADS 1\n#define SLEEP 0\n"));
  EXPECT_THAT(with_kernel("run", defines).output, HasSubstr("SLEEP=0 "));
  EXPECT_THAT(with_kernel("run", "--define SLEEP=2,1").output, HasSubstr("SLEEP=2 "));
  write_file("Mine.cpp", std::string(kSleeper) + "\n// edited\n");
  EXPECT_THAT(with_kernel("run", defines).complaints, HasSubstr("stale"));
}

// The kernel itself kills the tuning, the first time that it meets its third value.
TEST_F(KernelVariant, ATuningThatWasKilledResumes) {
  write_file("Mine.cpp", R"(#include <signal.h>
    #include <stdio.h>
    #include <unistd.h>
    extern "C" void kernel(const float* image, float* result) {
      if (STEP == 3 && fopen("killed", "wx") != nullptr) kill(getppid(), SIGKILL);
      for (int i = 0; i < SIZE_X * SIZE_Y; ++i) result[i] = image[i] + 1;
    })");
  const std::string flags = "--define STEP=0:3 --time-limit 60 --json";
  EXPECT_EQ(with_kernel("tune", flags).status, -1);
  const nlohmann::json winner = compute_row_of(with_kernel("tune", flags));
  EXPECT_THAT(winner.at("note").dump(), HasSubstr("resumed after 2 candidates"));
  EXPECT_EQ(winner.at("tried"), 4);
  EXPECT_EQ(shell("ls cache/triptych/tuning | grep journal").output, "");
}

TEST_F(KernelVariant, ATuningGoesOnPastADefaultThatFailsAndKeepsToItsLists) {
  write_file("Mine.cpp", std::string(kSleeper) + "static_assert(SLEEP != 7);");
  const std::string flags = "--define SLEEP=7,20,0,40 --time-limit 60 --json ";
  EXPECT_EQ(compute_row_of(with_kernel("tune", flags)).at("winner"), "SLEEP=0 threads=1");
  EXPECT_EQ(compute_row_of(with_kernel("tune", flags + "--SLEEP 20,40")).at("winner"),
            "SLEEP=20 threads=1");
}

// The first flushes tiny numbers to zero, and leaves a thread that writes late.
TEST_F(KernelVariant, LeavesTheNextKernelUnharmed) {
  write_file("Mine.cpp", R"(// triptych: flags = ["-ffast-math"]
    #include <unistd.h>
    #include <thread>
    extern "C" void kernel(const float* image, float* result) {
      for (int i = 0; i < SIZE_X * SIZE_Y; ++i) result[i] = image[i] + 1;
      std::thread([] { usleep(50000); }).detach();
    })");
  write_file("next.cpp", R"(#include <unistd.h>
    extern "C" void kernel(const float* image, float* result) {
      volatile float tiny = 1e-40f;
      usleep(100000);
      for (int i = 0; i < SIZE_X * SIZE_Y; ++i) result[i] = image[i] + (tiny * 2 > 0);
    })");
  with_kernel("sweep", "--kernel next.cpp --variant mine,next --budget 0 --out r");
  EXPECT_THAT(column("r/increment.csv", "status"), ElementsAre("ok", "ok"));
}

TEST_F(KernelVariant, AStoredRunOpensEvenIfALaterReleaseTakesItsNames) {
  triptych("new problem own");
  triptych("sweep own --width 8 --height 8 --TILE 64 --backend cpu --budget 0 --out r");
  const Finished report = shell(
      "sed -i 's/\\bown\\b/motion/g; s/\\bradius\\b/header/' r/own.csv r/kernels/*/problem.toml; "
      "sed -i 's/\"algorithm\": \"own\"/\"algorithm\": \"motion\"/' r/run.json; "
      "sed -i '/RADIUS/d' r/kernels/*/problem.toml; triptych report r");
  EXPECT_THAT(report.output, HasSubstr("cpu blur")) << report.complaints;
}

TEST_F(KernelVariant, ABuiltInVariantIsExplainedToo) {
  const Finished finished =
      run_beside("triptych_faulty", "verify raycast --variant zeros --explain why");
  EXPECT_THAT(finished.complaints, HasSubstr("has the wrong result, the reference"));
  EXPECT_THAT(triptych("info why/raycast-cpu-zeros/reference.npy").output,
              HasSubstr("(7, 33, 45)"));
}

}  // namespace
}  // namespace triptych
