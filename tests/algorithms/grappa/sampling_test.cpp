#include "algorithms/grappa/sampling.hpp"

#include "algorithms/grappa/patterns.hpp"
#include "algorithms/random.hpp"
#include "tests/support/support.hpp"

namespace triptych::grappa {
namespace {

constexpr int kPoints = 16;

// With a character for each line, which is '#' if that was acquired.
Mask mask_with(const std::string& lines) {
  Mask mask{{kPoints, std::ssize(lines)}};
  for (const char line : lines)
    mask.acquired.insert(mask.acquired.end(), kPoints, line == '#' ? 1 : 0);
  return mask;
}

std::string refusal_of(const Mask& mask, Weights weights = Weights::pattern) {
  const Options options{.size = {mask.size.x, mask.size.y, 4}, .weights = weights};
  return error_of([&] { find_patterns(options, find_sampling(mask)); });
}

// For each line, how many lines fill it in the middle of the readout.
std::string source_counts(const std::string& lines) {
  const Options options{.size = {kPoints, std::ssize(lines), 4}};
  std::string counts = lines;
  for (const auto& [stencil, gaps, points] :
       find_patterns(options, find_sampling(mask_with(lines)))) {
    if (!points.has(kPoints / 2)) continue;
    const auto digit = static_cast<char>('0' + stencil.source_lines.size());
    for (const int gap : gaps)
      counts.replace(gap, stencil.target_lines, stencil.target_lines, digit);
  }
  return counts;
}

TEST(Sampling, FindsTheLatticeAndTheBlock) {
  const Sampling sampling = find_sampling(mask_with("..#..#.######.#..#."));
  EXPECT_EQ(sampling.axis, Axis::y);
  EXPECT_EQ(sampling.acceleration, 3);
  EXPECT_EQ(sampling.offset, 2);
  EXPECT_EQ(sampling.block.lines.first, 7);
  EXPECT_EQ(sampling.block.lines.count(), 6);
  EXPECT_EQ(sampling.block.points.count(), kPoints);
}

TEST(Sampling, LeavesWhatAPartialFourierScanLeavesOut) {
  std::string to_fill;
  for (const Range& kept : find_sampling(mask_with(".......#.#.#####.#.")).kept)
    to_fill += kept.count() == 0 ? 'o' : ' ';
  EXPECT_EQ(to_fill, "      o o o     o o");
}

TEST(Sampling, UnevenLinesAreFilledFromTheNeighboursThatTheBlockCanSpan) {
  EXPECT_EQ(source_counts(".#.#..############.#.#.........#.#."),
            "2#3#44############4#3#222...222#2#2");
}

TEST(Sampling, IsRefusedWithTheCause) {
  EXPECT_EQ(refusal_of(mask_with("#.#.#######.#.#")), "no error");
  EXPECT_THAT(refusal_of(mask_with("#.#.#.#.#.#.#")), HasSubstr("no calibration block"));
  EXPECT_EQ(refusal_of(mask_with("#..#..#########.#..#")), "no error");
  EXPECT_THAT(refusal_of(mask_with("#..#..#########.#..#"), Weights::lattice),
              HasSubstr("unevenly spaced"));
  EXPECT_THAT(refusal_of(mask_with("#..#..#######..#..#"), Weights::lattice),
              AllOf(HasSubstr("7 lines of 16 points is too small"), HasSubstr("spans 10 lines")));
  EXPECT_THAT(refusal_of(mask_with("#....#...###...#....#....#")), HasSubstr("is too small"));
  EXPECT_THAT(refusal_of(mask_with("....")), HasSubstr("all its samples are 0"));

  Mask scattered = mask_with(std::string(40, '#'));
  for (std::size_t i = 0; i < scattered.acquired.size(); ++i)
    scattered.acquired[i] = random_bits(1, i) % 2;
  EXPECT_THAT(refusal_of(scattered), HasSubstr("irregular"));

  Mask both = mask_with("#.#.#######.#.#");
  for (std::size_t i = 1; i < both.acquired.size(); i += 2) both.acquired[i] = 0;
  EXPECT_THAT(refusal_of(both), HasSubstr("along both axes"));
}

}  // namespace
}  // namespace triptych::grappa
