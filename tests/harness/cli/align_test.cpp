#include <fmt/core.h>

#include <cmath>

#include "algorithms/random.hpp"
#include "algorithms/text.hpp"
#include "harness/io/array_file.hpp"
#include "harness/io/csv.hpp"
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

// Of its last table, by their labels.
std::vector<Row> read_star(const Path& path) {
  std::vector<std::string> labels;
  std::vector<Row> rows;
  for (const std::string& line : split(read_text(path), '\n')) {
    const std::vector<std::string> words = split_words(line);
    if (line.starts_with("data_")) {
      labels.clear();
      rows.clear();
    } else if (line.starts_with('_')) {
      labels.push_back(words.front());
    } else if (!labels.empty() && words.size() == labels.size()) {
      Row& row = rows.emplace_back();
      for (std::size_t i = 0; i < words.size(); ++i) row[labels[i]] = words[i];
    }
  }
  return rows;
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

// relion_stack_create --apply_transformation lays such a particle on its reference.
TEST_F(Aligning, StarCountsFromOneAndShiftsBeforeItRotates) {
  save_stack("r.mrcs", noise(1));
  save_stack("p.mrcs", turned_and_shifted(noise(1)));
  ASSERT_EQ(run_align(kFiles + "--shifts 3 -o m.star"s).status, 0);
  const Row row = read_star("m.star").at(0);
  EXPECT_EQ(cell(row, "_rlnImageName"), "000001@p.mrcs");
  EXPECT_EQ(cell(row, "_rlnClassNumber"), "1");
  EXPECT_NEAR(number_in(row, "_rlnAnglePsi"), -90, 0.01);
  EXPECT_NEAR(number_in(row, "_rlnOriginX"), -1, 0.05);
  EXPECT_NEAR(number_in(row, "_rlnOriginXAngst"), -2, 0.1);
  EXPECT_NEAR(number_in(row, "_rlnOriginYAngst"), 0, 0.1);
}

TEST_F(Aligning, RelionsShiftedProjectionsGiveBackTheirOrigins) {
  const std::optional<Path> star = real_data("em/rln_proj_64_shifted.star");
  if (!star) GTEST_SKIP() << "TRIPTYCH_DATA has no projections by RELION";
  const std::string stem = star->parent_path() / "rln_proj_64";
  const std::string files =
      fmt::format("--particles {0}_shifted.mrcs --references {0}_centered.mrcs", stem);
  EXPECT_THAT(run_align(files + " --shifts 3").complaints, HasSubstr("may need more --shifts"));
  ASSERT_EQ(run_align(files + " --shifts 29 -o m.star").status, 0);
  const std::vector<Row> theirs = read_star(*star);
  const std::vector<Row> ours = read_star("m.star");
  ASSERT_EQ(ours.size(), 4);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    EXPECT_EQ(number_in(ours[i], "_rlnClassNumber"), i + 1);
    for (const char* label : {"_rlnOriginX", "_rlnOriginY"}) {
      EXPECT_NEAR(number_in(ours[i], label), number_in(theirs.at(i), label), 0.05);
    }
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
        "-o m.star --aligned a.mrcs --averages c.mrcs "s +
        kFiles);
    EXPECT_EQ(finished.status, 0) << finished.complaints;
    return std::stoi(read_text("peak"));
  };
  save_stack("r.mrcs", values_of(random_array({.shape = {2, 32, 32}}, 2)), 32);
  EXPECT_NEAR(peak_kib(10000), peak_kib(1000), 2000);  // The stacks differ by 36,000.
}

TEST_F(Aligning, LikelyMistakesGetAWarning) {
  save_stack("r.mrcs", noise(kSide));
  save_stack("map.mrc", noise(kSide));
  save_stack("p.mrc", noise(1));
  const auto warnings = [](const std::string& flags) {
    return run_align(flags + " --particles p.mrc --ring-samples 16").complaints;
  };
  EXPECT_THAT(warnings("--references r.mrcs --shifts 3"), Not(HasSubstr("warning")));
  EXPECT_THAT(warnings("--references map.mrc"), HasSubstr("map.mrc: it looks like a 3D map"));
  EXPECT_THAT(warnings("--references r.mrcs --shifts 11"), HasSubstr("only 2 rings"));
  EXPECT_THAT(warnings("--references r.mrcs -o m.star"), HasSubstr("in a .mrcs"));
}

// The sample at 30° on the ring of radius 2 lies on a row, and next to the one pixel that is set.
TEST_F(Aligning, RoundingLetsNoPixelIntoABlankPolarImage) {
  save_stack("r.mrcs", noise(1));
  for (const int row : {5, 9}) {
    Images particle(kPixels);
    particle[row * kSide + 9] = 1;
    particle[row * kSide + 5] = 1;
    save_stack("p.mrcs", particle);
    const Finished finished = run_align(kFiles + "--shifts 1 --rings 2 --ring-samples 12"s);
    EXPECT_EQ(finished.status, 0) << finished.complaints;
    EXPECT_THAT(finished.complaints, HasSubstr("1 particle scored 0"));
  }
}

TEST_F(Aligning, BadInputIsRefusedWithItsCauseAndNothingIsWritten) {
  save_stack("r.mrcs", noise(2));
  save_stack("p.mrcs", noise(2));
  save_stack("small.mrcs", noise(1), 5);
  Images broken = noise(100);
  broken[99 * kPixels + 17] = NAN;
  save_stack("nan.mrcs", broken);
  for (const auto& [flags, cause] : std::map<std::string, std::string>{
           {"--particles p.mrcs", "give both"},
           {"--particles small.mrcs --references r.mrcs", "images of 5x5, and r.mrcs of 15x15"},
           {"--particles nan.mrcs --references r.mrcs", "the value at (99, 1, 2) is nan"},
           {kFiles + "--rings 5"s, "have room for 4 rings"},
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
