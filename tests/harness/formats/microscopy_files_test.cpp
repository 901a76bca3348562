// MRC and SPIDER: files laid out by hand, real ones, and ours as other programs read them.
#include <numeric>

#include "harness/formats/binary/raw_array.hpp"
#include "harness/formats/value_summary.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using namespace std::string_literals;
using MicroscopyFiles = InScratchFolder;
using Words = std::map<int, std::int32_t>;  // by their number in the header, from 1

void write_mrc(const Path& path, const Words& words, const std::string& data,
               bool big_endian = false) {
  std::string header(1024, '\0');
  for (const auto& [number, value] : words) {
    for (int byte = 0; byte < 4; ++byte) {
      header[4 * (number - 1) + (big_endian ? 3 - byte : byte)] =
          static_cast<char>(value >> 8 * byte);
    }
  }
  write_file(path, header + data);
}

std::vector<float> read_pair(std::int32_t mode, const std::string& data, bool big_endian = false) {
  write_mrc("a.mrc", {{1, 2}, {2, 1}, {3, 1}, {4, mode}}, data, big_endian);
  return values_of(read_array("a.mrc").array);
}

std::vector<float> save_ramp(const Path& path, const Layout& layout) {
  std::vector<float> values(layout.count());
  std::iota(values.begin(), values.end(), -3.5F);
  const auto writer = open_writer(path, layout);
  writer->append(std::span(values).first(layout.item_size()));
  writer->append(std::span(values).subspan(layout.item_size()));
  writer->finish();
  return values;
}

TEST_F(MicroscopyFiles, MrcComesInEveryModeAndByteOrder) {
  EXPECT_THAT(read_pair(0, "\xff\x05"), ElementsAre(-1, 5));
  EXPECT_THAT(read_pair(0, "\xff\x05", true), ElementsAre(-1, 5));
  EXPECT_THAT(read_pair(1, "\xfe\xff\x00\x01"s), ElementsAre(-2, 256));
  EXPECT_THAT(read_pair(6, "\xff\xfe\x00\x01"s, true), ElementsAre(65534, 1));
  EXPECT_THAT(read_pair(2, "\x3f\xc0\0\0\xc0\0\0\0"s, true), ElementsAre(1.5, -2));
  EXPECT_THAT(read_pair(12, "\x00\x3e\x00\xc0"s), ElementsAre(1.5, -2));
}

TEST_F(MicroscopyFiles, ImodsBytesMayHaveNoSign) {
  write_mrc("a.st", {{1, 2}, {2, 1}, {3, 1}, {39, 1146047817}}, "\xff\x05");
  EXPECT_THAT(values_of(read_array("a.st").array), ElementsAre(255, 5));
}

TEST_F(MicroscopyFiles, MrcAxesAreReorderedAfterAnExtendedHeaderWhetherPackedOrNot) {
  // Columns run along z, rows along x and sections along y.
  write_mrc("a.map", {{1, 3}, {2, 2}, {3, 2}, {17, 3}, {18, 1}, {19, 2}, {23, 1}, {24, 1500}},
            std::string(1500, 'x') + "\0\1\2\3\4\5\6\7\10\11\12\13"s);
  ASSERT_EQ(shell("gzip -k a.map").status, 0);
  for (const char* path : {"a.map", "a.map.gz"}) {
    const Array array = read_array(path).array;
    EXPECT_THAT(array.layout().shape, ElementsAre(3, 2, 2));
    EXPECT_THAT(values_of(array), ElementsAre(0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11));
    EXPECT_FALSE(locate_images(path));
  }
}

TEST_F(MicroscopyFiles, ABadFileIsRefusedWithItsCause) {
  write_mrc("a.mrc", {{1, 1 << 30}, {2, 1000}, {3, 1}, {4, 2}, {17, 1}}, "");
  EXPECT_THAT(error_reading("a.mrc"), HasSubstr("but the file holds 1024"));
  EXPECT_THAT(error_of([] { read_pair(4, std::string(16, 0)); }), HasSubstr("Fourier"));
  EXPECT_THAT(error_of([] { read_pair(101, "x"); }), HasSubstr("its mode is 101"));
  write_mrc("a.mrc", {}, "");
  EXPECT_THAT(error_reading("a.mrc"), HasSubstr("describes no array"));
  write_file("a.spi", std::string(2000, 'x'));
  EXPECT_THAT(error_reading("a.spi"), HasSubstr("not a SPIDER file"));
  save_ramp("a.stk", {.shape = {3, 4, 5}});
  write_file("a.stk", read_file("a.stk").substr(0, 4000));
  EXPECT_THAT(error_reading("a.stk"), HasSubstr("but the file holds 4000"));
}

TEST_F(MicroscopyFiles, ImagesStacksAndVolumesComeBackAsTheyWent) {
  const std::vector<Layout> layouts{{.shape = {4, 5}, .spacing = {1.5, 1.5}},
                                    {.shape = {3, 4, 5}, .spacing = {2, 2, 2}},
                                    {.shape = {3, 4, 300}, .is_stack = true},
                                    {.shape = {2, 3, 4, 5}}};
  for (const char* path : {"a.mrc", "a.SPI"}) {
    for (const Layout& layout : layouts) {
      const std::vector<float> values = save_ramp(path, layout);
      std::filesystem::rename(path, "a.dat");  // The header alone must do.
      const ArrayFile file = read_array("a.dat");
      EXPECT_EQ(file.array.layout().shape, layout.shape) << path;
      EXPECT_EQ(file.array.layout().spacing, layout.spacing) << path;
      EXPECT_EQ(values_of(file.array), values) << path;
      EXPECT_THAT(file.warnings, testing::IsEmpty());
    }
  }
}

TEST_F(MicroscopyFiles, AnyImagesOfAStackAreReadAlone) {
  for (const char* path : {"a.mrcs", "a.stk", "a.npy", "a.tif"}) {
    save_ramp(path, {.shape = {5, 1, 2}});
    std::vector<float> two(4);
    if (const auto stack = locate_images(path)) stack->sequence.read(2, two);
    EXPECT_THAT(two, ElementsAre(0.5, 1.5, 2.5, 3.5)) << path;
  }
}

TEST_F(MicroscopyFiles, MrcfileAndPillowReadOurs) {
  if (shell("/usr/bin/python3 -c 'import mrcfile, PIL'").status != 0) {
    GTEST_SKIP() << "Python has no mrcfile and Pillow";
  }
  save_ramp("image.mrc", {.shape = {4, 5}});
  save_ramp("volume.mrc", {.shape = {3, 4, 5}, .spacing = {3, 2, 1}});
  save_ramp("stack.mrcs", {.shape = {3, 4, 5}});
  save_ramp("image.spi", {.shape = {4, 5}});
  save_ramp("stack.stk", {.shape = {3, 4, 5}});
  write_file("read.py", R"(
import sys, mrcfile, PIL.Image
for name in ["image.mrc", "volume.mrc", "stack.mrcs"]:
    with mrcfile.open(name) as file:
        valid = file.validate(print_file=sys.stderr)
        print(valid, file.data.shape, file.is_volume(), file.data.max(), file.voxel_size.z)
print(PIL.Image.open("image.spi").getpixel((4, 3)))
stack = PIL.Image.open("stack.stk")
stack.seek(2)
print(stack.n_frames, stack.getpixel((0, 1)))
)");
  const Finished finished = shell("/usr/bin/python3 read.py");
  EXPECT_EQ(
      finished.output,
      "True (4, 5) False 15.5 0.0\nTrue (3, 4, 5) True 55.5 3.0\nTrue (3, 4, 5) False 55.5 0.0\n"
      "15.5\n3 41.5\n")
      << finished.complaints;
}

TEST(RealMicroscopyFiles, HaveTheirKnownShapesAndMeans) {
  using Shape = std::vector<std::int64_t>;
  const std::vector<std::tuple<std::string, Shape, double>> files{
      {"EMD-3197.map", {20, 20, 20}, 0.783612},
      {"EMD-3001.map", {73, 25, 43}, 0.000532967},
      {"clean70SRibosome_vol_65p.mrc", {65, 65, 65}, 1.62588e-6},
      {"rln_proj_64_shifted.mrcs", {4, 64, 64}, 8.80079e-5},
      {"relion31.mrcs", {5, 256, 256}, 0.0107662},
      {"smallStack.mrcs", {4, 64, 64}, -0.000487592},
      {"smallStack.stk", {4, 64, 64}, -0.000487592},
      {"singleImage.spi", {3, 3}, 0.412312},
      {"singleImage_swap.spi", {3, 3}, 0.412312},
      {"hopper.spider", {128, 128}, 84.7083}};
  for (const auto& [name, shape, mean] : files) {
    const std::optional<Path> path = real_data("em/" + name);
    if (!path) GTEST_SKIP() << "TRIPTYCH_DATA has no " << name;
    const ArrayFile file = read_array(*path);
    ValueSummary summary;
    summary.add(file.array.values());
    EXPECT_EQ(file.array.layout().shape, shape) << name;
    EXPECT_NEAR(summary.mean() / mean, 1, 5e-6) << name;
    EXPECT_THAT(file.warnings, testing::IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace triptych
