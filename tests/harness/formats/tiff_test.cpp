#include <tiffio.h>

#include <fstream>
#include <numeric>

#include "harness/formats/images/tiff.hpp"
#include "harness/formats/images/tiff_handle.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

constexpr std::uint32_t kColumns = 19;
constexpr std::uint32_t kRows = 18;
constexpr int kPixels = kColumns * kRows;

struct Style {
  const char* mode = "w";
  int pages = 1;
  int first = 0;  // The values count up from this.
  int compression = COMPRESSION_NONE;
  bool tiled = false;
  int channels = 1;
  std::string description;
  int orientation = ORIENTATION_TOPLEFT;
  int bit_order = FILLORDER_MSB2LSB;
  std::optional<int> deflate_level;
};

void write_page(TIFF* tiff, const Style& style, int first) {
  constexpr std::uint32_t kTile = 16;
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, kColumns);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, kRows);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 16);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, style.channels);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, style.compression);
  if (style.deflate_level) TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, *style.deflate_level);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, style.description.c_str());
  TIFFSetField(tiff, TIFFTAG_ORIENTATION, style.orientation);
  TIFFSetField(tiff, TIFFTAG_FILLORDER, style.bit_order);
  if (style.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, kTile);
  TIFFSetField(tiff, style.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, kTile);

  const std::uint32_t width = style.tiled ? kTile : kColumns * style.channels;
  for (std::uint32_t top = 0, index = 0; top < kRows; top += kTile) {
    for (std::uint32_t left = 0; left < kColumns; left += width, ++index) {
      std::vector<std::uint16_t> values(width *
                                        (style.tiled ? kTile : std::min(kTile, kRows - top)));
      for (std::uint32_t i = 0; i < values.size(); ++i) {
        values[i] = first + (top + i / width) * kColumns + left + i % width;
      }
      const auto encode = style.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
      encode(tiff, index, values.data(), 2 * std::ssize(values));
    }
  }
  TIFFWriteDirectory(tiff);
}

void save_tiff(const Path& path, const Style& style = {}) {
  make_folder(absolute(path).parent_path());
  const Owner<TIFF*, TIFFClose> tiff(TIFFOpen(path.c_str(), style.mode));
  for (int page = 0; page < style.pages; ++page)
    write_page(tiff.get(), style, style.first + page * kPixels);
}

void change_tag(const Path& path, ttag_t tag, std::uint32_t value) {
  const Owner<TIFF*, TIFFClose> tiff(TIFFOpen(path.c_str(), "r+"));
  TIFFSetField(tiff.get(), tag, value);
  ASSERT_EQ(TIFFRewriteDirectory(tiff.get()), 1);
}

std::vector<float> counting(int count, float first = 0) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

using Tiff = InScratchFolder;

TEST_F(Tiff, IsReadHoweverItIsStored) {
  const std::vector<Style> styles{
      {},
      {.mode = "wb"},
      {.mode = "w8"},
      {.compression = COMPRESSION_LZW},
      {.compression = COMPRESSION_ADOBE_DEFLATE, .bit_order = FILLORDER_LSB2MSB},
      {.mode = "wb", .compression = COMPRESSION_ADOBE_DEFLATE, .tiled = true}};
  for (Style style : styles) {
    style.pages = 3;
    style.first = 60000;
    save_tiff("a.TIFF", style);
    const ArrayFile file = read_array("a.TIFF");
    EXPECT_THAT(file.array.layout().shape, ElementsAre(3, kRows, kColumns));
    EXPECT_EQ(file.dtype, "uint16");
    EXPECT_EQ(values_of(file.array), counting(3 * kPixels, 60000));
    EXPECT_EQ(uint16_values_in("a.TIFF"), counting(3 * kPixels, 60000));
  }
}

TEST_F(Tiff, OfOnePageIsAnImage) {
  save_tiff("a.tif");
  EXPECT_THAT(read_array("a.tif").array.layout().shape, ElementsAre(kRows, kColumns));
}

TEST_F(Tiff, FromImageJHasThePagesThatItsTextCounts) {
  save_tiff("a.tif", {.description = "ImageJ=1.54\nimages=2\n"});
  EXPECT_THAT(error_reading("a.tif"), HasSubstr("too short for shape"));
  write_file("a.tif", read_file("a.tif") + std::string(2 * kPixels, '\0'));
  EXPECT_THAT(read_array("a.tif").array.layout().shape, ElementsAre(2, kRows, kColumns));
}

TEST_F(Tiff, IsWrittenAsFloats) {
  const std::vector<float> values = counting(2 * 3 * 5, -7.5);
  const auto writer = open_writer("a.tif", {.shape = {2, 3, 5}});
  writer->append(std::span(values).first(15));
  writer->append(std::span(values).last(15));
  EXPECT_FALSE(exists(Path("a.tif")));
  writer->finish();
  const ArrayFile file = read_array("a.tif");
  EXPECT_THAT(file.array.layout().shape, ElementsAre(2, 3, 5));
  EXPECT_EQ(values_of(file.array), values);
}

TEST_F(Tiff, ThatIsDamagedOrHasChannelsOtherThanColoursIsRefused) {
  save_tiff("colour.tif", {.channels = 3});
  EXPECT_THAT(error_reading("colour.tif"), AllOf(HasSubstr("colour.tif"), HasSubstr("3 channels")));
  save_tiff("cut.tif", {.pages = 3});
  const std::string whole = read_file("cut.tif");
  write_file("cut.tif", whole.substr(0, whole.size() / 2));
  EXPECT_THAT(error_reading("cut.tif"), HasSubstr("cut.tif: damaged"));
  write_file("text.tif", "not an image");
  EXPECT_THAT(error_reading("text.tif"), HasSubstr("text.tif: damaged, or not a TIFF"));
}

TEST_F(Tiff, ThatIsDeflatedIsRefusedOrReadWholeWhereverItsValuesAreDamaged) {
  constexpr std::size_t kHeaderBytes = 8;
  const std::string zeros(16, '\0');
  for (const bool tiled : {false, true}) {
    save_tiff("a.tif", {.compression = COMPRESSION_ADOBE_DEFLATE, .tiled = tiled});
    const std::string whole = read_file("a.tif");
    const std::size_t tags = TIFFCurrentDirOffset(TiffHandle("a.tif").get());
    for (std::size_t at = kHeaderBytes; at + zeros.size() < tags; at += 7) {
      write_file("b.tif", std::string(whole).replace(at, zeros.size(), zeros));
      const std::string error = error_of(
          [&] { EXPECT_EQ(values_of(read_array("b.tif").array), counting(kPixels)) << at; });
      ASSERT_THAT(error, testing::AnyOf("no error", testing::ContainsRegex("^b.tif: .*damaged")));
    }
  }
}

// Some writers fill the last strip with rows that the page does not have. At level 0, as
// for noise, the strip is one stored block, which then runs past the page's end.
TEST_F(Tiff, ThatIsDeflatedMayHoldMoreRowsThanItsPage) {
  save_tiff("a.tif", {.compression = COMPRESSION_ADOBE_DEFLATE, .deflate_level = 0});
  change_tag("a.tif", TIFFTAG_IMAGELENGTH, kRows - 1);
  EXPECT_EQ(values_of(read_array("a.tif").array), counting(kPixels - kColumns));
}

TEST_F(Tiff, ThatIsDeflatedMayNotHoldMoreValuesThanItsStrips) {
  save_tiff("a.tif", {.compression = COMPRESSION_ADOBE_DEFLATE});
  change_tag("a.tif", TIFFTAG_IMAGEWIDTH, kColumns - 1);
  EXPECT_EQ(error_reading("a.tif"), "a.tif: it holds more values than its header says");
}

TEST_F(Tiff, FromImageJHasItsCalibration) {
  save_tiff("a.tif", {.first = 32760, .description = "ImageJ=1.54\ncf=0\nc0=-32768.0\nc1=1.0\n"});
  const ArrayFile file = read_array("a.tif");
  EXPECT_EQ(values_of(file.array), counting(kPixels, -8));
  EXPECT_EQ(file.dtype, "int16");
  save_tiff("a.tif", {.description = "ImageJ=1.54\ncf=0\nc0=10\nc1=0.5\n"});
  EXPECT_EQ(read_array("a.tif").array.values()[3], 11.5);
  EXPECT_TRUE(read_array("a.tif").is_rescaled);
  save_tiff("a.tif", {.description = "ImageJ=1.54\ncf=4\nc0=1\nc1=2\n"});
  EXPECT_THAT(error_reading("a.tif"), HasSubstr("calibrated it by a curve"));
}

TEST_F(Tiff, IsTurnedUpright) {
  const auto first_value = [](int orientation) {
    save_tiff("a.tif", {.orientation = orientation});
    return read_array("a.tif").array.values().front();
  };
  EXPECT_EQ(first_value(ORIENTATION_TOPRIGHT), kColumns - 1);
  EXPECT_EQ(first_value(ORIENTATION_BOTLEFT), kPixels - kColumns);
  EXPECT_EQ(first_value(ORIENTATION_BOTRIGHT), kPixels - 1);
  EXPECT_THAT(error_of([&] { first_value(ORIENTATION_LEFTTOP); }), HasSubstr("swaps rows"));
}

TEST_F(Tiff, GivesItsSamplesUnconvertedOnlyIfTheyAreItsValues) {
  save_tiff("a.tif", {.pages = 2, .orientation = ORIENTATION_BOTLEFT});
  EXPECT_EQ(uint16_values_in("a.tif"), values_of(read_array("a.tif").array));
  save_tiff("a.tif", {.mode = "wb", .description = "ImageJ=1.54\nimages=2\n"});
  write_file("a.tif", read_file("a.tif") + std::string(2 * kPixels, '\1'));
  EXPECT_EQ(uint16_values_in("a.tif"), values_of(read_array("a.tif").array));

  for (const char* calibration : {"c0=10\nc1=0.5\n", "c0=-32768.0\nc1=1.0\n"}) {
    save_tiff("a.tif",
              {.pages = 2, .description = std::string("ImageJ=1.54\ncf=0\n") + calibration});
    EXPECT_THAT(uint16_values_in("a.tif"), testing::IsEmpty());
  }
}

TEST_F(Tiff, IsWrittenWithItsVoxelSize) {
  const auto writer = open_writer("a.tif", {.shape = {2, 1, 1}, .spacing = {2, 0.5, 0.25}});
  writer->append(counting(2));
  writer->finish();
  const TiffHandle tiff("a.tif");
  EXPECT_EQ(tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT), RESUNIT_CENTIMETER);
  EXPECT_EQ(tiff.field<float>(TIFFTAG_XRESOLUTION), 40);
  EXPECT_EQ(tiff.field<float>(TIFFTAG_YRESOLUTION), 20);
  EXPECT_THAT(tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION),
              AllOf(HasSubstr("unit=cm\n"), HasSubstr("spacing=0.2\n")));
}

// The kernel counts a process's reads, which unlike its time do not depend on the machine's load.
std::int64_t reads_so_far() {
  std::ifstream counts("/proc/self/io");
  std::string name;
  std::int64_t count = 0;
  while (counts >> name >> count && name != "syscr:") {
  }
  return count;
}

TEST_F(Tiff, TakesAFewReadsForEachPageHoweverManyItHas) {
  constexpr int kPages = 300;
  save_tiff("a.tif", {.pages = kPages});
  const Sequence pages = locate_tiff("a.tif").sequence;
  const std::int64_t before = reads_so_far();
  std::vector<float> page(kPixels);
  for (int number = kPages - 1; number >= 0; --number) {
    pages.read(number, page);
    ASSERT_EQ(page.front(), number * kPixels % 65536);
  }
  EXPECT_LT(reads_so_far() - before, 30 * kPages);
}

TEST_F(Tiff, ThatIsNoPlainStackIsRefused) {
  for (const char* text :
       {"ImageJ=1.54\nimages=4\nchannels=2\nslices=2\n", R"({"truncated": true})",
        "ImageJ=1.54\nimages=4\nslices=2\nframes=2\n", R"({"shape": [2, 2, 18, 19]})",
        R"(<OME><Pixels SizeZ="2" SizeC="1" SizeT="2">)",
        R"(<OME><Pixels SizeZ="1" SizeC="2" SizeT="2">)"}) {
    save_tiff("a.tif", {.pages = 4, .description = text});
    EXPECT_THAT(error_reading("a.tif"), HasSubstr("plain stack"));
  }
}

TEST_F(Tiff, OfOmeIsReadIfItHasOneAxisOfPages) {
  for (const char* text : {R"(<OME><Pixels SizeZ="1" SizeC="4" SizeT="1">)",
                           R"(<OME><Pixels SizeZ='4' SizeC='1' SizeT='1'>)"}) {
    save_tiff("a.tif", {.pages = 4, .description = text});
    EXPECT_EQ(read_array("a.tif").array.layout().item_count(), 4);
  }
}

TEST_F(Tiff, FolderIsReadInOrderIfItsPagesAreAlike) {
  save_tiff("scan/a0.tif");
  save_tiff("scan/a1.tif", {.first = kPixels});
  EXPECT_EQ(values_of(read_array("scan").array), counting(2 * kPixels));
  const auto writer = open_writer("scan/a2.tif", {.shape = {1, 1}});
  writer->append(counting(1));
  writer->finish();
  EXPECT_THAT(error_reading("scan"), HasSubstr("a2.tif: a page has 1x1 pixels of float32"));
}

TEST_F(Tiff, AFileOfSeveralPagesIsRefusedOnlyAmongSingleOnes) {
  const auto save = [](const Path& path, std::int64_t pages) {
    const auto writer = open_writer(path, {.shape = {pages, 2, 2}});
    writer->append(counting(4 * pages));
    writer->finish();
  };
  make_folder("scan");
  save("scan/a0.tif", 2);
  save("scan/a1.tif", 1);
  EXPECT_EQ(read_array("scan").array.layout().item_count(), 3);
  save("scan/a2.tif", 1);
  EXPECT_THAT(error_reading("scan"), HasSubstr("a0.tif: it has 2 pages, but most files"));
}

}  // namespace
}  // namespace triptych
