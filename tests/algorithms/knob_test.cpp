#include "algorithms/common/knob.hpp"

#include "tests/support/support.hpp"

namespace triptych {
namespace {

using testing::Contains;
using testing::UnorderedElementsAre;

TEST(Knob, BlocksComeFromTheDevicesLimits) {
  const DeviceInfo small{.blocks = {.sides = {64, 4, 1}, .threads = 64}};
  EXPECT_THAT(block_knob("8x4").candidates(small),
              UnorderedElementsAre("32x1", "64x1", "16x2", "32x2", "8x4", "16x4"));

  const DeviceInfo usual{.blocks = {.sides = {1024, 1024, 64}, .threads = 1024}};
  EXPECT_EQ(block_knob("8x4").candidates(usual).size(), 6 + 7 + 8 + 9 + 10 + 11);
  EXPECT_THAT(block_knob("8x4x2").candidates(usual),
              AllOf(Contains("4x4x64"), Not(Contains("1x1x128"))));
}

TEST(Knob, AKernelOfItsOwnStageHasAFlagOfItsOwn) {
  EXPECT_EQ(block_knob("8x4").parameter.name, "block");
  EXPECT_EQ(block_knob("8x4", "repack").parameter.name, "block-repack");
}

}  // namespace
}  // namespace triptych
