// Every variant, against OpenCV and on sequences whose results are known.
#include "algorithms/motion/motion.hpp"

#include "algorithms/motion/reference.hpp"
#include "algorithms/random.hpp"
#include "tests/support/every_variant.hpp"

namespace triptych::motion {
namespace {

using Image = std::vector<float>;
using testing::Each;
using testing::FloatNear;
using testing::Pointwise;

template <class Function>
Image image_of(const Extent& size, const Function& value) {
  Image image(size.count());
  for (std::int64_t i = 0; i < size.count(); ++i) image[i] = static_cast<float>(value(i));
  return image;
}

Image random_shorts(const Extent& size) {
  return image_of(size, [](std::int64_t i) { return random_index(1, i, 65536) - 32768; });
}

class Filtering : public EveryVariant<Filter> {
 protected:
  Image push(Filter& filter, const Image& frame) {
    Image filtered(frame.size(), NAN);
    StageClock clock(device());
    filter.push(frame, filtered, clock);
    return filtered;
  }

  Measurement measure(const Settings& settings) {
    const Algorithm& motion = find_algorithm(catalogue(), "motion");
    const Variant& variant = *find_variant(motion, GetParam().backend, GetParam().name);
    return triptych::check(executor(), make_case(motion, variant, settings));
  }
};

std::uint64_t digest(Filter& filter, Slot::Kind kind, int first_level) {
  std::uint64_t hash = 0;
  for (int level = first_level; level < first_level + kBands; ++level) {
    for (const float value : filter.image({kind, level}))
      hash = random_bits(hash, std::llround(value) + 32768);
  }
  return hash;
}

// The digests are of OpenCV 5.1's pyrDown, three times over, and of its pyrUp of each level,
// cropped.
TEST_P(Filtering, IntegerPyramidsAreOpenCvsBitForBit) {
  const std::vector<std::tuple<Extent, std::uint64_t, std::uint64_t>> cases{
      {{96, 64}, 0x84ffd74f00307f38, 0x87dc13accd98b7a6},
      {{67, 35}, 0xf16b325cee03f80f, 0xfcc6035f5513a9f1},
      {{33, 50}, 0x738ea89a856fa002, 0xf1638ac1f64e7eee},
      {{5, 3}, 0x34ff250d5a6555e6, 0x685919b3a98d689f},
      {{2, 9}, 0x4f1cb46ab8f3cbd6, 0x4e084a8eb6ea6b03},
      {{1, 1}, 0x1a307a6f6a9b18f1, 0x1a307a6f6a9b18f1}};
  for (const auto& [size, reduced, expanded] : cases) {
    const auto filter = make({size, 0, Arithmetic::integer});
    EXPECT_EQ(push(*filter, random_shorts(size)), random_shorts(size)) << to_string(size);
    EXPECT_EQ(digest(*filter, Slot::Kind::gaussian, 1), reduced) << to_string(size);
    EXPECT_EQ(digest(*filter, Slot::Kind::expanded, 0), expanded) << to_string(size);
  }
}

TEST_P(Filtering, AConstantStaysConstantUpToTheLargestInteger) {
  const Extent size{45, 19};
  for (const Arithmetic arithmetic : {Arithmetic::integer, Arithmetic::floating}) {
    const auto filter = make({size, 3, arithmetic});
    for (const float value : {77.0F, -kLargestInteger, kLargestInteger}) {
      filter->restart();
      for (int frame = 0; frame < 3; ++frame)
        EXPECT_THAT(push(*filter, Image(size.count(), value)), Each(value));
    }
  }
}

// A checkerboard is all in the finest band, and has no gradient.
TEST_P(Filtering, FollowsASmallChangeByAFifthAndALargeOneAtOnce) {
  const Extent size{20, 20};
  const auto board = [&](float height) {
    return image_of(size, [&](std::int64_t i) { return (i + i / 20) % 2 == 0 ? height : -height; });
  };
  double alternating = 0;
  double all = 0;
  for (int offset = -2; offset <= 2; ++offset) {
    alternating += std::pow(-1, offset) * std::exp(-offset * offset / 4.5);
    all += std::exp(-offset * offset / 4.5);
  }
  const double left_by_smoothing = std::pow(alternating / all, 2);
  const auto filter = make({size, 100 / 0.94});
  for (const auto& [height, gain] : {std::pair{50.0F, 0.2}, {150.0F, 0.6}, {300.0F, 1.0}}) {
    filter->restart();
    push(*filter, board(0));
    const Image expected = board(static_cast<float>(height * gain * left_by_smoothing));
    EXPECT_THAT(push(*filter, board(height)), Pointwise(FloatNear(1e-4), expected)) << height;
  }
}

TEST_P(Filtering, TheFramesUnitsDoNotMatter) {
  const Extent size{40, 21};
  const auto filtered_in = [&](double unit) {
    const auto filter = make({size, 0.3 * unit});
    Image last;
    for (int frame = 0; frame < 2; ++frame) {
      last = push(*filter,
                  image_of(size, [&](std::int64_t i) { return unit * random_fraction(frame, i); }));
    }
    return image_of(size, [&](std::int64_t i) { return last[i] / unit; });
  };
  const Image usual = filtered_in(1);
  for (const double unit : {0x1p-80, 0x1p80})
    EXPECT_THAT(filtered_in(unit), Pointwise(FloatNear(1e-5), usual));
}

// Along such an edge, the entries of the gradient's tensor cancel.
TEST_P(Filtering, IsAsExactBesideAStrongSlantedEdge) {
  const Extent size{48, 48};
  for (const int slope : {1, -1, 2}) {
    const Image frame = image_of(size, [&](std::int64_t i) {
      return i / 48 - 24 > slope * (i % 48 - 24) ? 4095 : 100 + 3 * random_normal(1, i);
    });
    const Options options{size, 3};
    const std::vector<double> right = Reference(options).push(frame).frame.values;
    const Image expected = image_of(size, [&](std::int64_t i) { return right[i]; });
    EXPECT_THAT(push(*make(options), frame), Pointwise(FloatNear(4095 * kTolerance), expected))
        << slope;
  }
}

TEST_P(Filtering, TakesOutNoiseAndKeepsAMovingWire) {
  for (const char* arithmetic : {"int", "float"}) {
    const Measurement measurement =
        measure({{"size", "400x300"}, {"frame-count", "8"}, {"arithmetic", arithmetic}});
    ASSERT_EQ(to_string(measurement.status), "ok") << measurement.note;
    EXPECT_GT(measurement.quality.at("psnr"), 36);  // from 26
    EXPECT_GT(measurement.quality.at("wire_contrast"), 0.88);
    EXPECT_LT(measurement.quality.at("ghost"), 0.04);
  }
}

INSTANTIATE_TEST_SUITE_P(, Filtering, Filtering::all(), Filtering::name_of);

TEST(MotionCheck, SeesOneWrongPixelInTheMiddleOrACornerOfALargeFrame) {
  const Algorithm& motion = find_algorithm(catalogue(), "motion");
  const Extent size{333, 341};
  const auto problem = motion.pose({{"size", "333x341"}, {"frame-count", "4"}}, {});
  const Inputs inputs{
      .arrays = {{"frames", std::make_shared<Array>(problem->synthesize("frames"))}}};
  Reference reference({size, 0.05});
  Image right;
  for (int frame = 0; frame < 4; ++frame) {
    const auto result =
        reference.push(inputs.values("frames").subspan(frame * size.count(), size.count()));
    right = image_of(size, [&](std::int64_t i) { return result.frame.values[i]; });
  }
  const auto check = problem->make_check(inputs);
  const auto error_with = [&](std::int64_t pixel, float miss) {
    Image seen = right;
    seen[pixel] += miss;
    check->inspect("filtered", 3 * size.count(), seen);
    return check->conclude().error;
  };
  EXPECT_LT(error_with(0, 0), 1e-7);
  EXPECT_GT(error_with(0, 0.001F), kTolerance);
  EXPECT_GT(error_with(size.count() / 2, 0.001F), kTolerance);
  EXPECT_GT(error_with(size.count() - 1, 0.001F), kTolerance);
}

}  // namespace
}  // namespace triptych::motion
