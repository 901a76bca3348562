#include "harness/formats/array_file.hpp"

#include <fmt/core.h>
#include <png.h>

#include <numeric>

#include "tests/support/support.hpp"

namespace triptych {
namespace {

using namespace std::string_literals;
using ArrayFiles = InScratchFolder;

// Laid out by hand, as the format's specification has it.
void write_npy(const std::string& descr, const std::string& order, const std::string& shape,
               const std::string& data) {
  const std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", descr, order, shape);
  write_file("a.npy",
             "\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header + data);
}

void save(const Path& path, const Layout& layout, std::span<const float> values,
          Compression compression = Compression::none) {
  const auto writer = open_writer(path, layout, compression);
  writer->append(values.first(layout.item_size()));
  writer->append(values.subspan(layout.item_size()));
  writer->finish();
}

TEST_F(ArrayFiles, NpyComesInAnyTypeAndByteOrder) {
  const auto read_pair = [](const std::string& descr, const std::string& data) {
    write_npy("'" + descr + "'", "False", "(2,)", data);
    return values_of(read_array("a.npy").array);
  };
  EXPECT_THAT(read_pair("|u1", "\x01\xff"), ElementsAre(1, 255));
  EXPECT_THAT(read_pair("|i1", "\x01\xff"), ElementsAre(1, -1));
  EXPECT_THAT(read_pair("|b1", "\x01\x00"s), ElementsAre(1, 0));
  EXPECT_THAT(read_pair("<i2", "\x01\x02\xff\xff"), ElementsAre(513, -1));
  EXPECT_THAT(read_pair(">u2", "\x01\x02\xff\xfe"), ElementsAre(258, 65534));
  EXPECT_THAT(read_pair("<f2", "\x00\xc1\x01\x00"s), ElementsAre(-2.5, 0x1p-24));
  EXPECT_THAT(read_pair(">f8", "\x3f\xf8\0\0\0\0\0\0\xc0\0\0\0\0\0\0\0"s), ElementsAre(1.5, -2));
}

TEST_F(ArrayFiles, OnlyUint16IsReadUnconverted) {
  const auto read_stack = [](const std::string& descr) {
    write_npy("'" + descr + "'", "False", "(2, 1, 1)", "\x01\x02\xff\xfe");
    return uint16_values_in("a.npy");
  };
  EXPECT_THAT(read_stack("<u2"), ElementsAre(513, 65279));
  EXPECT_THAT(read_stack(">u2"), ElementsAre(258, 65534));
  EXPECT_THAT(read_stack("<i2"), testing::IsEmpty());
}

TEST_F(ArrayFiles, NpyInFortranOrderIsTransposed) {
  write_npy("'|u1'", "True", "(2, 3, 2)", "\x00\x06\x02\x08\x04\x0a\x01\x07\x03\x09\x05\x0b"s);
  EXPECT_THAT(values_of(read_array("a.npy").array),
              ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

TEST_F(ArrayFiles, BadNpyNamesItsFault) {
  write_npy("'<f4'", "False", "(100000, 100000, 100)", "abcd");
  EXPECT_THAT(error_reading("a.npy"), HasSubstr("but the file holds 4"));
  write_npy("'<U2'", "False", "(1,)", "12345678");
  EXPECT_THAT(error_reading("a.npy"), HasSubstr("a.npy: its dtype '<U2'"));
  write_npy("[('x', '<f4')]", "False", "(1,)", "1234");
  EXPECT_THAT(error_reading("a.npy"), HasSubstr("no array of plain numbers"));
  write_npy("'<f4'", "False", "(0, 3)", "");
  EXPECT_THAT(error_reading("a.npy"), HasSubstr("a side of 0"));
  write_file("a.npy", "PK a zip archive");
  EXPECT_THAT(error_reading("a.npy"), HasSubstr("not a .npy file"));
  EXPECT_THAT(error_reading("absent.npy"), HasSubstr("absent.npy: cannot open: No such file"));
}

TEST_F(ArrayFiles, NpyIsWrittenAsNumPyWritesIt) {
  save("a.npy", {.shape = {2, 1}}, std::vector<float>{1, -2});
  std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1), }";
  header.resize(117, ' ');
  EXPECT_EQ(read_file("a.npy"),
            "\x93NUMPY\x01\x00\x76\x00"s + header + "\n\0\0\x80\x3f\0\0\0\xc0"s);
}

TEST_F(ArrayFiles, MetaImageHeadersFromWindowsFindTheirData) {
  make_folder("scan");
  write_file("scan/my data.raw", "skip\x00\x01\xff\xfe"s);
  write_file(
      "scan/a.MHD",
      "\xef\xbb\xbfNDims = 3\r\nDimSize = 2 1 1\r\nElementSpacing=0.5 1 2\r\nHeaderSize = -1\r\n"
      "ElementByteOrderMSB = true\r\nElementType = MET_SHORT\r\nElementDataFile = my data.raw");
  const ArrayFile file = read_array("scan/a.MHD");
  EXPECT_THAT(file.array.layout().shape, ElementsAre(1, 1, 2));
  EXPECT_THAT(file.array.layout().spacing, ElementsAre(2, 1, 0.5));
  EXPECT_THAT(values_of(file.array), ElementsAre(1, -2));
  EXPECT_EQ(file.dtype, "int16");
}

void write_two_slices(const std::string& rest) {
  write_file("a.mhd", "NDims = 3\nDimSize = 2 1 2\nElementType = MET_UCHAR\n" + rest);
}

TEST_F(ArrayFiles, MetaImageComesInEveryDocumentedForm) {
  write_file("my s01", "\1\2");
  write_file("my s03", "\3\4");
  write_file("first", "header\1\2");
  write_file("whole", "\1\2\3\4");
  write_file("framed", "ab\1\2\3\4z");
  for (const char* rest : {
           "ElementDataFile = LIST\nmy s01\nmy s03\n",
           "HeaderSize = -1\nElementDataFile = LIST 2D\r\nfirst\r\nmy s03\r\n",
           "ElementDataFile = LIST 3D\nwhole\n",
           "ElementDataFile = my s%02d 1 4 2\n",
           "HeaderSize : 2\rElementDataFile : framed\r",
           "BinaryData = False\nElementDataFile = LOCAL\n1 2\n3 4\n",
           "ElementDataFile = LOCAL\n\1\2\3\4\n",
           "ElementToIntensityFunctionOffset = -96\nElementDataFile = LOCAL\nabcd",
       }) {
    write_two_slices(rest);
    EXPECT_THAT(values_of(read_array("a.mhd").array), ElementsAre(1, 2, 3, 4)) << rest;
  }
  write_two_slices("ElementDataFile = whole\nElementSpacing = 1 2 3\n");
  EXPECT_THAT(read_array("a.mhd").array.layout().spacing, ElementsAre(3, 2, 1));
}

TEST_F(ArrayFiles, MetaImageMustAccountForItsFiles) {
  write_file("long", std::string(2000, 'x'));
  const std::vector<std::pair<std::string, std::string>> causes{
      {"ElementDataFile = LIST\nlong\n", "it lists 1 file, but DimSize needs 2"},
      {"ElementDataFile = s%d 1 3 1\n", "numbers 3 files, but DimSize has 2 slices"},
      {"ElementDataFile = s%n 1 2 1\n", "no place for a number"},
      {"ElementDataFile = long\n", "but the file holds 2000"},
      {"HeaderSize = 0\nElementDataFile = long\n", "1996 bytes more"},
      {"BinaryData = False\nElementDataFile = LOCAL\n1 2 3\n", "must hold 4 numbers"}};
  for (const auto& [rest, cause] : causes) {
    write_two_slices(rest);
    EXPECT_THAT(error_reading("a.mhd"), HasSubstr(cause));
  }
}

TEST_F(ArrayFiles, AxesOfLengthOneDoNotCount) {
  const auto shape_of = [](const Layout& layout) { return layout.without_spare_axes().shape; };
  EXPECT_THAT(shape_of({.shape = {1, 5, 4, 1}}), ElementsAre(1, 5, 4));
  EXPECT_THAT(shape_of({.shape = {5, 4, 1}}), ElementsAre(5, 4));
  EXPECT_THAT(shape_of({.shape = {5, 1, 4}}), ElementsAre(5, 1, 4));

  const Layout film{.shape = {3, 1, 5, 4}, .spacing = {9, 3, 2, 1}};
  EXPECT_THAT(film.without_spare_axes().spacing, ElementsAre(9, 2, 1));
  save("film.nii", film, std::vector<float>(film.count(), 7));
  ASSERT_EQ(triptych("run motion --backend cpu --frames film.nii --noise 0 -o o.npy").status, 0);
  EXPECT_THAT(read_array("o.npy").array.layout().shape, ElementsAre(3, 5, 4));
}

TEST_F(ArrayFiles, MetaImageSaysWhatItCannotRead) {
  const auto write = [](const std::string& field) {
    write_file("a.mha", "NDims = 2\nDimSize = 1 1\nElementType = MET_UCHAR\n" + field +
                            "\nElementDataFile = LOCAL\nA");
  };
  write("TransformMatrix = 0 1 1");
  EXPECT_THAT(error_reading("a.mha"), HasSubstr("TransformMatrix must have 4 numbers"));
  write("ElementNumberOfChannels = 7");
  EXPECT_THAT(error_reading("a.mha"), HasSubstr("7 channels"));
  write("ElementSpacing = 1 0");
  EXPECT_THAT(error_reading("a.mha"), HasSubstr("one positive number per axis"));
  write("ElementSpacing = 0,5 0,5");
  EXPECT_THAT(error_reading("a.mha"), HasSubstr("ElementSpacing: '0,5' is not a number"));
}

TEST_F(ArrayFiles, MetaImageKeepsValuesAndSpacingInEveryForm) {
  const Layout layout{.shape = {3, 200, 500}, .spacing = {1, 0.25, 0.125}};
  std::vector<float> values(layout.count());
  std::iota(values.begin(), values.end(), 0.5F);
  for (const char* path : {"a.mha", "a.mhd"}) {
    for (const Compression compression : {Compression::none, Compression::zlib}) {
      save(path, layout, values, compression);
      const ArrayFile file = read_array(path);
      EXPECT_EQ(values_of(file.array), values);
      EXPECT_EQ(file.array.layout().shape, layout.shape);
      EXPECT_EQ(file.array.layout().spacing, layout.spacing);
    }
  }
}

TEST_F(ArrayFiles, DamagedCompressedDataIsRefused) {
  save("a.mha", {.shape = {2, 2}}, std::vector<float>{1, 2, 3, 4}, Compression::zlib);
  std::string bytes = read_file("a.mha");
  write_file("a.mha", bytes.substr(0, bytes.size() - 3));
  EXPECT_THAT(error_reading("a.mha"), HasSubstr("ends too early"));
  bytes.back() = static_cast<char>(bytes.back() + 1);
  write_file("a.mha", bytes);
  EXPECT_THAT(error_reading("a.mha"), HasSubstr("damaged"));
}

TEST_F(ArrayFiles, APreviewSetsImagesSideBySideFromBlackToWhite) {
  save("a.png", {.shape = {2, 2, 2}}, std::vector<float>{-1, 0, 1, 2, 3, 4, 4, NAN});
  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_NE(png_image_begin_read_from_file(&image, "a.png"), 0);
  std::vector<png_byte> grey(std::size_t{image.width} * image.height);
  ASSERT_NE(png_image_finish_read(&image, nullptr, grey.data(), 0, nullptr), 0);
  EXPECT_EQ(image.width, 4);
  EXPECT_THAT(grey, ElementsAre(0, 51, 204, 255, 102, 153, 255, 0));
}

TEST_F(ArrayFiles, AnUnfinishedOutputLeavesTheOldFileAndNothingElse) {
  write_file("a.npy", "old");
  open_writer("a.npy", {.shape = {2}})->append(std::vector<float>{1});
  EXPECT_EQ(read_file("a.npy"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 1);
}

// The expected values are SimpleITK's.
TEST(RealData, TheLungIsReadAsItkReadsIt) {
  const Path path = real_data("ct/lung.mha").value_or("");
  if (path.empty()) GTEST_SKIP() << "TRIPTYCH_DATA has no ct/lung.mha";
  const ArrayFile file = read_array(path);
  const std::vector<float> values = values_of(file.array);
  EXPECT_THAT(file.array.layout().shape, ElementsAre(64, 78, 57));
  EXPECT_NEAR(file.array.layout().spacing.back(), 2.732, 1e-3);
  EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0.0), -99576319);
  EXPECT_EQ(values[(30 * 78 + 40) * 57 + 20], -863);
}

}  // namespace
}  // namespace triptych
