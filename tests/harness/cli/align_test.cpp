#include <fmt/core.h>

#include <cmath>

#include "algorithms/random.hpp"
#include "backends/support/text.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/tables/csv.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using namespace std::string_literals;
using Aligning = InScratchFolder;
using Images = std::vector<float>;

constexpr std::int64_t kSide = 15;
constexpr std::int64_t kPixels = kSide * kSide;
constexpr const char* kFiles = "--particles p.mrcs --references r.mrcs ";

Finished run_align(const std::string& flags) {
  return triptych("run align --backend cpu " + flags);
}

void save_stack(const Path& path, const Images& images, std::int64_t side = kSide) {
  const auto writer = open_writer(
      path, {.shape = {std::ssize(images) / side / side, side, side}, .spacing = {2, 2, 2}});
  writer->append(images);
  writer->finish();
}

Images noise(std::int64_t images) {
  return values_of(random_array({.shape = {images, kSide, kSide}}, 1));
}

// A quarter turn, from +x towards +y, and then one pixel to the right.
Images turned_and_shifted(std::span<const float> image) {
  Images moved(kPixels);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 1; x < kSide; ++x) moved[y * kSide + x] = image[(kSide - x) * kSide + y];
  }
  return moved;
}

TEST_F(Aligning, GivesATableAlignedParticlesAndAverages) {
  const Images references = noise(3);
  const auto second = std::span(references).subspan(kPixels, kPixels);
  Images particles = turned_and_shifted(second);
  for (const float value : second) particles.push_back(3 * value);
  save_stack("r.mrcs", references);
  save_stack("p.mrcs", particles);
  ASSERT_EQ(run_align(kFiles + "--shifts 3 -o m.csv --aligned a.stk --averages c.mrcs"s).status, 0);

  const CsvTable table = parse_csv(read_text("m.csv"));
  EXPECT_THAT(table.columns, ElementsAre("particle", "reference", "mirror", "angle", "shift_x",
                                         "shift_y", "score"));
  ASSERT_EQ(table.rows.size(), 2);
  EXPECT_EQ(cell(table.rows[1], "particle") + cell(table.rows[1], "reference") +
                cell(table.rows[1], "mirror"),
            "110");
  EXPECT_NEAR(number_in(table.rows[0], "angle"), 90, 0.01);
  EXPECT_NEAR(number_in(table.rows[0], "shift_y"), 1, 0.05);

  const Images aligned = values_of(read_array("a.stk").array);
  const Array averages = read_array("c.mrcs").array;
  EXPECT_THAT(averages.layout().spacing, ElementsAre(2, 2, 2));
  for (const int pixel : {50, 112, 160}) {
    EXPECT_NEAR(aligned[pixel], second[pixel], 0.05);
    EXPECT_NEAR(averages.values()[kPixels + pixel], 2 * second[pixel], 0.1);
    EXPECT_EQ(averages.values()[pixel], 0);
  }
}

TEST_F(Aligning, ALongStackStreamsWithProgressAndItsBlanksAreNamed) {
  Images particles = noise(200);
  std::fill_n(particles.begin() + 130 * kPixels, kPixels, 5);
  save_stack("p.mrcs", particles);
  save_stack("r.mrcs", noise(200));
  const Finished finished = run_align(kFiles + "--shifts 1 --ring-samples 32 -o m.npy"s);
  EXPECT_THAT(finished.complaints,
              AllOf(HasSubstr("128/200 particles"), HasSubstr("the first is particle 130")));
  const Images table = values_of(read_array("m.npy").array);
  for (int particle = 0; particle < 200; ++particle) {
    EXPECT_EQ(table.at(7 * particle + 1), particle == 130 ? 0 : particle);
  }
}

TEST_F(Aligning, MemoryDoesNotGrowWithTheStack) {
  if (!std::filesystem::exists("/usr/bin/time")) GTEST_SKIP() << "GNU time is not installed";
  const auto peak_kib = [](std::int64_t particles) {
    save_stack("p.mrcs", values_of(random_array({.shape = {particles, 32, 32}}, 1)), 32);
    const Finished finished = shell(
        "/usr/bin/time -f %M -o peak triptych run align --backend cpu --shifts 1 --ring-samples 16 "
        "--contrast same --reference-scale 1 "
        "-o m.star --aligned a.mrcs --averages c.mrcs "s +
        kFiles);
    EXPECT_EQ(finished.status, 0) << finished.complaints;
    return std::stoi(read_text("peak"));
  };
  save_stack("r.mrcs", values_of(random_array({.shape = {2, 32, 32}}, 2)), 32);
  EXPECT_NEAR(peak_kib(10000), peak_kib(1000), 2000);  // The stacks differ by 36,000.
}

// The sample at 30° on the ring of radius 2 lies on a row, and next to the one pixel that is set.
TEST_F(Aligning, RoundingLetsNoPixelIntoABlankPolarImage) {
  save_stack("r.mrcs", noise(1));
  for (const int row : {5, 9}) {
    Images particle(kPixels);
    particle[row * kSide + 9] = 1;
    particle[row * kSide + 5] = 1;
    save_stack("p.mrcs", particle);
    const Finished finished = run_align(
        kFiles + "--shifts 1 --rings 2 --ring-samples 12 --contrast same --reference-scale 1"s);
    EXPECT_EQ(finished.status, 0) << finished.complaints;
    EXPECT_THAT(finished.complaints, HasSubstr("1 particle scored 0"));
  }
}

TEST_F(Aligning, BadInputIsRefusedWithItsCauseAndNothingIsWritten) {
  save_stack("r.mrcs", noise(2));
  save_stack("p.mrcs", noise(2));
  save_stack("blank.mrcs", Images(kPixels, 3));
  Images broken = noise(100);
  broken[99 * kPixels + 17] = NAN;
  save_stack("nan.mrcs", broken);
  for (const auto& [flags, cause] : std::map<std::string, std::string>{
           {"--particles p.mrcs", "give both"},
           {kFiles + "--map r.mrcs"s, "either --references or --map"},
           {"--particles p.mrcs --map r.mrcs", "r.mrcs: it is a stack of images"},
           {"--particles p.mrcs --references blank.mrcs", "every reference is blank"},
           {"--contrast same", "for your own --particles"},
           {"--particles nan.mrcs --references r.mrcs", "the value at (99, 1, 2) is nan"},
           {kFiles + "--rings 8"s, "have room for 7 rings"},
           {kFiles + "--shifts 15"s, "give fewer --shifts"},
           {kFiles + "--snr 1"s, "for synthetic particles"},
           {kFiles + "--particle-count 1"s, "its particle-count is 2"},
           {kFiles + "--aligned p.mrcs"s, "would overwrite an input"}}) {
    const Finished finished = run_align(flags + " -o m.csv");
    EXPECT_EQ(finished.status, 2) << flags;
    EXPECT_THAT(finished.complaints, HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists("m.csv"));
  }
  EXPECT_THAT(run_align(kFiles + "-o m.mrcs"s).complaints, HasSubstr("this result is a table"));
}

}  // namespace
}  // namespace triptych
