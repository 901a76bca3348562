#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "harness/formats/array_file.hpp"
#include "harness/formats/images/png.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Holograms = InScratchFolder;
using std::numbers::pi;

Finished run_hologram(const std::string& flags) {
  return triptych("run hologram --backend cpu " + flags);
}

std::vector<float> saved(const std::string& flags, const std::string& path) {
  const Finished finished = run_hologram(flags + " -o " + path);
  EXPECT_EQ(finished.status, 0) << finished.complaints;
  return values_of(read_array(path).array);
}

double figure(const std::string& name, const std::string& flags) {
  return nlohmann::json::parse(run_hologram(flags + " --json").output).front().at(name);
}

void save_grey(const Path& path, const Extent& size, std::uint8_t level) {
  write_file(path, encode_png(std::vector<std::uint8_t>(size.count(), level), size));
}

TEST_F(Holograms, AnImageIsThePhaseInEightBitsThroughTheLookUpTable) {
  std::string lut;
  for (int step = 0; step < 256; ++step)
    lut += std::to_string(step) + " " + std::to_string(200 - step / 2) + "\n";
  write_file("slm.lut", lut);
  const std::string flags = "--slm 601x40 --count 3 --iterations 2";
  const std::vector<float> phases = saved(flags, "p.npy");
  const std::vector<float> grey = saved(flags, "p.png");
  const std::vector<float> looked_up = saved(flags + " --lut slm.lut", "l.png");
  EXPECT_THAT(read_array("p.png").array.layout().shape, ElementsAre(40, 601));
  EXPECT_EQ(saved(flags, "p.tif"), grey);
  for (std::size_t i = 0; i < phases.size(); ++i) {
    ASSERT_NEAR(std::remainder(grey[i] - phases[i] / (2 * pi) * 256, 256), 0, 0.501);
    ASSERT_EQ(looked_up[i], 200 - std::floor(grey[i] / 2));
  }
}

TEST_F(Holograms, ACorrectionInGreySetsTheSizeAndSpansTwoPi) {
  save_grey("quarter.png", {50, 30}, 64);
  const std::vector<float> plain = saved("--slm 50x30 --count 2", "p.npy");
  const std::vector<float> corrected = saved("--correction quarter.png --count 2", "c.npy");
  ASSERT_EQ(corrected.size(), plain.size());
  for (std::size_t i = 0; i < plain.size(); ++i) {
    ASSERT_NEAR(std::remainder(corrected[i] - plain[i], 2 * pi), pi / 2, 1e-5);
  }
}

TEST_F(Holograms, FramesMakeASequence) {
  write_file("t.csv",
             "\xef\xbb\xbf"
             "frame,x,y\r\n0,10,5\r\n1,-20,8\r\n1,3,30\r\n");
  ASSERT_EQ(
      run_hologram("--traps t.csv --slm 96x64 --pitch 19 -o h.png --focal-plane f.npy").status, 0);
  EXPECT_THAT(read_array("h-0001.png").array.layout().shape, ElementsAre(64, 96));
  const Array planes = read_array("f.npy").array;
  ASSERT_THAT(planes.layout().shape, ElementsAre(2, 512, 512));
  const auto first = planes.values().first(512 * 512);
  EXPECT_EQ(std::ranges::max_element(first) - first.begin(), (256 + 18) * 512 + 256 + 35);
}

TEST_F(Holograms, AWarmStartGoesOnWhereTheLastFrameEnded) {
  std::string table = "frame,x,y\n";
  for (int row = 0; row < 4 * 9; ++row) {
    table += std::to_string(row / 9) + "," + std::to_string(7 * (row % 3)) + "," +
             std::to_string(9 * (row % 9 / 3)) + "\n";
  }
  write_file("still.csv", table);
  write_file("once.csv", table.substr(0, table.find("\n1,")));
  const std::vector<float> warm =
      saved("--traps still.csv --slm 64 --pitch 19 --iterations 1", "w.npy");
  const std::vector<float> cold =
      saved("--traps still.csv --slm 64 --pitch 19 --iterations 1 --start cold", "c.npy");
  const std::vector<float> whole =
      saved("--traps once.csv --slm 64 --pitch 19 --iterations 4", "o.npy");
  for (std::size_t i = 0; i < whole.size(); ++i) {
    ASSERT_NEAR(std::remainder(warm[3 * whole.size() + i] - whole[i], 2 * pi), 0, 0.01);
    ASSERT_EQ(cold[3 * whole.size() + i], cold[i]);
  }
}

TEST_F(Holograms, WarnsOfTrapsThatAliasOrMerge) {
  write_file("t.csv", "80,0\n1,1\n1.5,1\n");
  EXPECT_THAT(run_hologram("--traps t.csv --slm 64 --pitch 19").complaints,
              AllOf(HasSubstr("1 trap will alias"), HasSubstr("72.8 µm"), HasSubstr("will merge")));
}

TEST_F(Holograms, RefusesWhatCannotBeMeant) {
  save_grey("dark.png", {8, 8}, 0);
  save_grey("a.png", {8, 8}, 9);
  save_grey("b.png", {9, 8}, 9);
  write_file("cut.png", read_file("a.png").substr(0, 45));
  save_grey("k-0000.png", {8, 8}, 9);
  save_grey("old-0002.png", {8, 8}, 9);
  write_file("nm.csv", "x,y\n1500,2000\n");
  write_file("big.lut", "0\n128\n4095\n");
  for (const auto& [flags, cause] : std::map<std::string, std::string>{
           {"--traps nm.csv --slm 64", "give --pitch"},
           {"--beam dark.png", "not all 0"},
           {"--beam cut.png", "cut.png: it is no whole PNG"},
           {"--beam a.png --correction b.png", "that of a.png is 8x8"},
           {"--beam a.png --focal-plane a.png", "would overwrite an input"},
           {"--correction k-0000.png --frame-count 2 -o k.png", "would overwrite an input"},
           {"--frame-count 2 -o old.png", "old-0002.png would pass for the next"},
           {"--traps nm.csv", "far beyond the 72.8 µm"},
           {"-o same.png --focal-plane same.png", "two outputs"},
           {"--lut big.lut", "big.lut: line 3: 4095 is no grey level"},
           {"--count 3 --lattice 2", "exclude each other"},
           {"--lattice 200", "at most 32768 traps"},
           {"--method sr --rate 20", "--rate needs"}}) {
    const Finished finished = run_hologram(flags);
    EXPECT_EQ(finished.status, 2) << flags;
    EXPECT_THAT(finished.complaints, HasSubstr(cause));
  }
}

TEST_F(Holograms, ARateCutsTheIterations) {
  EXPECT_EQ(figure("fitted", "--slm 32 --count 3 --iterations 7 --rate 0.01"), 7);
  EXPECT_THAT(run_hologram("--slm 256 --count 3 --rate 1e6").complaints,
              HasSubstr("too slow for this --rate"));
}

TEST_F(Holograms, AStudyShowsAndJudgesAFigure) {
  write_file("s.toml", R"(algorithm = "hologram"
series = [{ backend = "cpu", variant = "tuned" }]
axes = { slm = 64, count = [1, 2] }
tables = [{ rows = ["count"], figure = "efficiency" }, { rows = ["count"], per = "count" }]
claims = [
  { text = "One is perfect.", figure = "efficiency", where = { count = 1 }, at_least = 0.999 },
  { text = "Two.", figure = "efficiency", time_of.count = 2, over.count = 1, at_least = 0.9 },
])");
  ASSERT_EQ(triptych("reproduce s.toml --out r").status, 0);
  EXPECT_THAT(read_file("r/report.md"), AllOf(HasSubstr(" 0.81"), HasSubstr("compute time / count"),
                                              HasSubstr("the efficiency is 1.00"),
                                              HasSubstr("the ratio of efficiency is 0.81")));
}

}  // namespace
}  // namespace triptych
