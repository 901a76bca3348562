// What must hold for the files of every format.
#include "algorithms/random.hpp"
#include "backends/support/text.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/formats/binary/samples.hpp"
#include "harness/formats/binary/zlib_stream.hpp"
#include "harness/formats/images/png.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using AnyFile = InScratchFolder;

void save_as(const Path& path, const Array& array, Compression compression = Compression::none) {
  const auto writer = open_writer(path, array.layout(), compression);
  writer->append(array.values());
  writer->finish();
}

// Of any shape, with values of either sign and any magnitude.
Array any_array(int seed) {
  Layout layout;
  for (int axis = 0; axis < 2 + seed % 2; ++axis)
    layout.shape.push_back(2 + random_index(seed, axis, 40));
  Array array(layout);
  std::uint64_t position = 0;
  for (float& value : array.values()) {
    const auto exponent = static_cast<int>(random_index(~seed, position, 250)) - 140;
    value = std::ldexp(static_cast<float>(random_normal(seed, position++)), exponent);
  }
  return array;
}

class EveryFormat : public InScratchFolder, public testing::WithParamInterface<std::string> {};

TEST_P(EveryFormat, GivesBackAnyArrayUnderAnyName) {
  make_folder("Müller's scans");
  const Path path = "Müller's scans/día 1." + GetParam();
  for (int seed = 1; seed <= 20; ++seed) {
    const Array array = any_array(seed);
    save_as(path, array);
    const Array back = read_array(path).array;
    const int parts = back.layout().vectors == Vectors::complex ? 2 : 1;
    ASSERT_EQ(back.values().size(), parts * array.values().size()) << seed;
    if (parts == 1) {
      ASSERT_EQ(back.layout().extent(), array.layout().extent()) << seed;
    }
    for (std::size_t i = 0; i < array.values().size(); ++i)
      ASSERT_EQ(back.values()[parts * i], array.values()[i]) << seed;
  }
}

// A cut may spare all the values, as where a TIFF ends in tags.
TEST_P(EveryFormat, CutAnywhereIsRefusedByNameOrReadWhole) {
  const Path path = "cut." + GetParam();
  save_as(path, random_array({.shape = {3, 4, 5}}, 1));
  const std::vector<float> values = values_of(read_array(path).array);
  const std::string whole = read_file(path);
  for (std::size_t length = 0; length < whole.size(); length += 3) {
    write_file(path, whole.substr(0, length));
    const std::string error =
        error_of([&] { EXPECT_EQ(values_of(read_array(path).array), values) << length; });
    ASSERT_THAT(error, testing::AnyOf("no error", testing::StartsWith("cut."))) << length;
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryFormat,
                         testing::Values("npy", "NPY", "mha", "MHA", "mhd", "MHD", "nii", "nii.gz",
                                         "NII.GZ", "mrc", "MRC", "spi", "SPI", "tif", "TIFF", "cfl",
                                         "CFL"),
                         [](const auto& each) { return replace_all(each.param, ".", "_"); });

void deflate_file(const Path& path, const std::string& contents) {
  OutputFile file(path);
  Deflater deflater(file, Deflater::Wrapping::gzip);
  deflater.write(std::as_bytes(std::span(contents)));
  deflater.finish();
  file.commit();
}

TEST_F(AnyFile, APackedOneThatClaimsTooMuchIsRefusedBeforeMemoryIsTaken) {
  const Array array = random_array({.shape = {3, 4, 5}}, 1);
  save_as("a.mha", array, Compression::zlib);
  write_file("a.mha", replace_all(read_file("a.mha"), "5 4 3", "30000 30000 30000"));

  save_as("a.mrc", array);
  save_as("a.nii", array);
  std::string mrc = read_file("a.mrc");
  std::string nifti = read_file("a.nii");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    set_field<std::int32_t>(mrc, 4 * axis, 30000);
    set_field<std::int16_t>(nifti, 42 + 2 * axis, 30000);
  }
  deflate_file("a.mrc.gz", mrc);
  deflate_file("a.nii.gz", nifti);

  std::string png = encode_png(std::vector<std::uint8_t>(20), {5, 4});
  png[17] = png[21] = 9;  // the width and the height
  write_file("a.png", png);

  save_as("a.tif", random_array({.shape = {4, 5}}, 1));
  using namespace std::string_literals;
  const std::string width = "\0\1\3\0\1\0\0\0"s;  // its tag, as one short
  write_file("a.tif", replace_all(read_file("a.tif"), width + "\5\0"s, width + "\5\177"));

  for (const std::string name : {"a.mha", "a.mrc.gz", "a.nii.gz", "a.png", "a.tif"}) {
    EXPECT_THAT(error_of([&] { read_array(name); }), HasSubstr(name + ": the file is too short"));
  }
}

TEST_F(AnyFile, ANifti2HeaderMayNotClaimMoreThanSevenAxes) {
  std::string header(544, '\0');
  set_field<std::int32_t>(header, 0, 540);
  header.replace(4, 3, "n+2");
  set_field<std::int16_t>(header, 12, 16);  // float32
  set_field<std::int64_t>(header, 16, 1 << 24);
  set_field<std::int64_t>(header, 24, 1);
  write_file("a.nii", header);
  EXPECT_THAT(error_of([] { read_array("a.nii"); }), HasSubstr("not a NIfTI image"));
}

TEST_F(AnyFile, ABlankOneIsNotTooShortHoweverWellItPacks) {
  Array blank({.shape = {2000, 3000}});
  std::ranges::fill(blank.values(), 0);
  save_as("a.mha", blank, Compression::zlib);
  save_as("a.nii.gz", blank);
  write_file("a.png", encode_png(std::vector<std::uint8_t>(blank.values().size()), {3000, 2000}));
  for (const char* name : {"a.mha", "a.nii.gz", "a.png"})
    EXPECT_EQ(read_array(name).array.layout().shape, blank.layout().shape);
}

TEST_F(AnyFile, NumbersHaveAPointInALocaleWithACommaToo) {
  if (shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8").status != 0)
    GTEST_SKIP() << "there is no German locale to be had";
  const std::string german = "export LOCPATH=$PWD LC_ALL=de_DE.UTF-8; ";
  ASSERT_EQ(shell(german + "locale decimal_point").output, ",\n");
  const Finished run = shell(german +
                             "triptych sweep raycast --backend cpu --variant plain --size 8 "
                             "--detector 8 --step 0.5,1.5 --budget 0 --out r");
  ASSERT_EQ(run.status, 0) << run.complaints;
  EXPECT_THAT(column("r/raycast.csv", "step"), ElementsAre("0.5", "1.5"));
}

}  // namespace
}  // namespace triptych
