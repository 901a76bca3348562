#include "algorithms/common/parameter.hpp"

#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Type = Parameter::Type;

TEST(Parameter, SpellsEqualValuesAlike) {
  const Parameter size{.name = "size", .type = Type::extent, .dimensions = 3};
  EXPECT_EQ(size.parse("512"), "512x512x512");
  EXPECT_EQ(size.parse(" 512 X 256×1e1 "), "512x256x10");
  const Parameter voxel{.name = "voxel", .type = Type::sides, .dimensions = 3};
  EXPECT_EQ(voxel.parse("0.50x.5x5e-1"), "0.5");
  EXPECT_EQ(voxel.parse("1x1x2.50"), "1x1x2.5");
  EXPECT_EQ(Parameter{.name = "offset"}.parse("-0"), "0");
}

TEST(Parameter, ReadsAmountsOfMemory) {
  const Parameter limit{.name = "limit", .type = Type::bytes};
  for (const char* text : {"2G", "2GiB", "2 gb", "2048M", "2147483648"}) {
    EXPECT_EQ(limit.parse(text), "2147483648") << text;
  }
  EXPECT_EQ(limit.parse("1.5K"), "1536");
  for (const char* text : {"lots", "0", "-1G", "G"}) {
    EXPECT_THAT(error_of([&] { return limit.parse(text); }), HasSubstr("`limit`")) << text;
  }
}

TEST(Parameter, NamesTheFlagAndTheFault) {
  const Parameter size{.name = "size", .type = Type::extent, .range = {1, 100}, .dimensions = 3};
  const auto fault = [&](const char* text) { return error_of([&] { return size.parse(text); }); };
  EXPECT_EQ(fault("0"), "`size`: 0 is outside its range of 1 to 100");
  EXPECT_EQ(fault("1.5"), "`size`: '1.5' is not a whole number");
  EXPECT_EQ(fault("nan"), "`size`: 'nan' is not a number");
  EXPECT_EQ(fault("8x8"), "`size`: '8x8' should be one number, or 3 joined by x");
  EXPECT_EQ(fault(""), "`size`: a value is missing");
}

}  // namespace
}  // namespace triptych
