#include "algorithms/random.hpp"
#include "harness/formats/array_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Denoising = InScratchFolder;
using Frames = std::vector<float>;

constexpr std::int64_t kFrameSide = 64;

Finished run_motion(const std::string& flags) {
  return triptych("run motion --backend cpu " + flags);
}

// Noise of deviation 10 about `mean`, as the file then holds it.
Frames save_frames(const Path& path, std::int64_t count, const std::string& type,
                   double mean = 100) {
  const Layout layout{.shape = {count, kFrameSide, kFrameSide}, .integer_type = type};
  Frames frames(layout.count());
  for (std::size_t i = 0; i < frames.size(); ++i)
    frames[i] = static_cast<float>(mean + 10 * random_normal(1, i));
  const auto writer = open_writer(path, layout);
  writer->append(frames);
  writer->finish();
  return values_of(read_array(path).array);
}

TEST_F(Denoising, IntegersComeBackExactlyAndInTheirOwnType) {
  for (const std::string type : {"uint8", "int16", "uint16", "int32"}) {
    const Frames frames = save_frames("in.tif", 3, type);
    for (const std::string output : {"out.tif", "out.npy"}) {
      ASSERT_EQ(run_motion("--frames in.tif --noise 0 --arithmetic int -o " + output).status, 0);
      EXPECT_EQ(read_array(output).dtype, type);
      EXPECT_EQ(values_of(read_array(output).array), frames);
    }
  }
}

TEST_F(Denoising, TakesTheFirstFramesOnly) {
  Frames frames = save_frames("in.tif", 3, "uint8");
  ASSERT_EQ(run_motion("--frames in.tif --frame-count 2 --noise 0 -o out.npy").status, 0);
  frames.resize(2 * kFrameSide * kFrameSide);
  EXPECT_EQ(values_of(read_array("out.npy").array), frames);
  EXPECT_THAT(run_motion("--frames in.tif --frame-count 4").complaints,
              HasSubstr("its frame-count is 3"));
}

TEST_F(Denoising, IntegersAreRoundedAndClamped) {
  const auto writer = open_writer("a.npy", {.shape = {5}, .integer_type = "uint8"});
  writer->append(Frames{-3, 0.4F, 7.6F, 255.4F, 300});
  writer->finish();
  EXPECT_THAT(values_of(read_array("a.npy").array), ElementsAre(0, 0, 8, 255, 255));
}

TEST_F(Denoising, FindsTheNoiseAndDoubtsOneInOtherUnits) {
  save_frames("in.npy", 8, "");
  const Finished finished = run_motion("--frames in.npy -o out.npy");
  EXPECT_THAT(finished.output, testing::ContainsRegex("noise=(9|10)[. ]"));
  const Frames frames = values_of(read_array("out.npy").array);
  double squares = 0;
  for (const float value : std::span(frames).last(kFrameSide * kFrameSide))
    squares += std::pow(value - 100, 2);
  EXPECT_LT(std::sqrt(squares) / kFrameSide, 2.5);
  EXPECT_THAT(run_motion("--frames in.npy --noise 0.05").complaints,
              HasSubstr("in the file's own units"));
}

TEST_F(Denoising, ADroppedFrameStaysBlackAndChangesNoOther) {
  const auto with_gap = [](Frames frames) {
    constexpr std::int64_t kFramePixels = kFrameSide * kFrameSide;
    frames.insert(frames.begin() + 2 * kFramePixels, kFramePixels, 0);
    return frames;
  };
  const auto writer = open_writer("gap.npy", {.shape = {5, kFrameSide, kFrameSide}});
  writer->append(with_gap(save_frames("whole.npy", 4, "")));
  writer->finish();
  ASSERT_EQ(run_motion("--frames whole.npy -o a.npy").status, 0);
  ASSERT_EQ(run_motion("--frames gap.npy -o b.npy").status, 0);
  EXPECT_EQ(values_of(read_array("b.npy").array), with_gap(values_of(read_array("a.npy").array)));
}

TEST_F(Denoising, RefusesAColourImage) {
  const auto writer = open_writer("rgb.npy", {.shape = {20, 20, 3}});
  writer->append(Frames(1200, 1));
  writer->finish();
  const Finished finished = run_motion("--frames rgb.npy");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.complaints, HasSubstr("colour last"));
}

TEST_F(Denoising, IntegerArithmeticRefusesFloatsAndOverflow) {
  save_frames("float.npy", 2, "");
  save_frames("large.npy", 2, "int32", 5e6);
  EXPECT_THAT(run_motion("--frames float.npy --arithmetic int").complaints,
              HasSubstr("float.npy: --arithmetic int needs a file of integers"));
  EXPECT_THAT(run_motion("--frames large.npy --arithmetic int").complaints,
              HasSubstr("past 4194304"));
  EXPECT_EQ(run_motion("--frames large.npy").status, 0);
}

TEST_F(Denoising, MemoryDoesNotGrowWithTheSequence) {
  if (!std::filesystem::exists("/usr/bin/time")) GTEST_SKIP() << "GNU time is not installed";
  const auto peak_kib = [](const std::string& file, std::int64_t count) {
    save_frames(file, count, "uint16");
    const Finished finished =
        shell("/usr/bin/time -f %M -o peak triptych run motion --backend cpu --frames " + file +
              " -o out-" + file);
    EXPECT_EQ(finished.status, 0) << finished.complaints;
    return std::stoi(read_text("peak"));
  };
  for (const std::string file : {"a.npy", "a.tif"}) {
    EXPECT_NEAR(peak_kib(file, 1300), peak_kib(file, 300),
                2000);  // In float32, they differ by 16,000.
  }
}

}  // namespace
}  // namespace triptych
