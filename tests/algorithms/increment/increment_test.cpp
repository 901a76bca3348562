#include "algorithms/increment/increment.hpp"

#include <numeric>

#include "harness/formats/array_file.hpp"
#include "tests/support/every_variant.hpp"

namespace triptych {
namespace {

using increment::Adder;

class Increment : public InScratchFolder {
 protected:
  static void save(const Path& path, const Layout& layout, const std::vector<float>& values) {
    const auto writer = open_writer(path, layout, Compression::none);
    writer->append(values);
    writer->finish();
  }
};

using EveryAdder = EveryVariant<Adder>;

TEST_P(EveryAdder, AddsOneToEveryPixelOfAShortLastBatch) {
  std::vector<float> in(37 * 5);
  std::vector<float> expected(in.size());
  std::iota(in.begin(), in.end(), -20.5F);
  std::iota(expected.begin(), expected.end(), -19.5F);
  StageClock clock(device());
  std::vector<float> out(in.size());
  make({37, 9})->add_one(in, out, clock);
  EXPECT_EQ(out, expected);
}

TEST_P(EveryAdder, KeepsWithinAMemoryLimitSmallerThanTheImage) {
  const Algorithm algorithm = increment::algorithm();
  const Variant& variant = *find_variant(algorithm, GetParam().backend, GetParam().name);
  const Settings settings{{"size", "1001x703"}, {"memory-limit", "500000"}};
  const Measurement measurement =
      triptych::check(executor(), make_case(algorithm, variant, settings));
  EXPECT_EQ(to_string(measurement.status), "ok") << measurement.note;
  EXPECT_LE(measurement.peak_bytes, 500000);
}

INSTANTIATE_TEST_SUITE_P(, EveryAdder, EveryAdder::all(), EveryAdder::name_of);

TEST_F(Increment, TakesAnImageFromAFile) {
  save("in.npy", {.shape = {2, 3}}, {0, 1, 2, -3, 4, 0.5});
  ASSERT_EQ(triptych("run increment --image in.npy -o out.npy").status, 0);
  const Array out = read_array("out.npy").array;
  EXPECT_THAT(out.layout().shape, ElementsAre(2, 3));
  EXPECT_THAT(values_of(out), ElementsAre(1, 2, 3, -2, 5, 1.5));
  EXPECT_THAT(triptych("run increment --image in.npy --size 2x3").complaints,
              HasSubstr("in.npy: its size is 3x2"));
}

TEST_F(Increment, RefusesAVolume) {
  save("in.npy", {.shape = {2, 1, 3}}, {0, 1, 2, -3, 4, 0.5});
  EXPECT_THAT(triptych("run increment --image in.npy").complaints, HasSubstr("shape (2, 1, 3)"));
}

}  // namespace
}  // namespace triptych
