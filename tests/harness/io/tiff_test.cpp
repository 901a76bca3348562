#include <tiffio.h>

#include <numeric>

#include "harness/io/array_file.hpp"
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
};

void write_page(TIFF* tiff, const Style& style, int first) {
  constexpr std::uint32_t kTile = 16;
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, kColumns);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, kRows);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 16);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, style.channels);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, style.compression);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, style.description.c_str());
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
      {.mode = "wb", .compression = COMPRESSION_ADOBE_DEFLATE, .tiled = true}};
  for (Style style : styles) {
    style.pages = 3;
    style.first = 60000;
    save_tiff("a.TIFF", style);
    const ArrayFile file = read_array("a.TIFF");
    EXPECT_THAT(file.array.layout().shape, ElementsAre(3, kRows, kColumns));
    EXPECT_EQ(file.dtype, "uint16");
    EXPECT_EQ(values_of(file.array), counting(3 * kPixels, 60000));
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

TEST_F(Tiff, FolderIsInNumericOrder) {
  const std::vector<std::vector<std::string>> series{
      {"proj_2", "proj_10", "proj_0011"},
      {"p-1", "p-2", "p-10"},
      {"tilt-10", "tilt-2.25", "tilt+2.1"},
      {"scan1.1", "scan1.2", "scan1.10"},
      {"img_-0", "img_-1", "img_-2"},
      {"2026-12-25_9_b", "2026-12-25_10_b", "2026-12-26_1_b"}};
  for (const auto& names : series) {
    for (int i = 0; i < 3; ++i)
      save_tiff(Path(names[0]) / (names[i] + ".tif"), {.first = i * kPixels});
    const ArrayFile file = read_array(names[0]);
    EXPECT_EQ(values_of(file.array), counting(3 * kPixels)) << names[0];
    EXPECT_THAT(file.warnings, ElementsAre());
  }
}

TEST_F(Tiff, FolderSaysWhatItLeavesOutAndWhatIsMissing) {
  for (const int i : {1, 2, 3, 4, 6, 7}) save_tiff("scan/proj" + std::to_string(i) + ".tif");
  save_tiff("scan/dark.tif");
  write_file("scan/._proj1.tif", "from macOS");
  write_file("scan/log.txt", "");
  const ArrayFile file = read_array("scan");
  EXPECT_EQ(file.array.layout().item_count(), 6);
  EXPECT_THAT(file.warnings,
              ElementsAre(HasSubstr("proj4.tif to proj6.tif"), HasSubstr("leaves out dark.tif")));
}

TEST_F(Tiff, APatternPicksAnotherSeries) {
  for (const char* name : {"p1", "p2", "p3", "flat1", "flat2"})
    save_tiff(std::string("scan/") + name + ".tif");
  EXPECT_EQ(read_array("scan/flat*").format, "tiff, flat1.tif to flat2.tif");
  save_tiff("scan/p03.tif");
  EXPECT_THAT(error_reading("scan"), HasSubstr("p03.tif and p3.tif have the same number"));
}

TEST_F(Tiff, ThatIsNoPlainStackIsRefused) {
  for (const char* text : {"ImageJ=1.54\nimages=4\nchannels=2\n", R"({"truncated": true})",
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

TEST_F(Tiff, FolderMustBeOneSeriesOfLikePages) {
  make_folder("scan");
  EXPECT_THAT(error_reading("scan"), HasSubstr("no .tif files"));
  save_tiff("scan/a1.tif");
  save_tiff("scan/b1.tif");
  EXPECT_THAT(error_reading("scan"), HasSubstr("both a1.tif and b1.tif"));
  const auto writer = open_writer("scan/a2.tif", {.shape = {1, 1}});
  writer->append(counting(1));
  writer->finish();
  EXPECT_THAT(error_reading("scan"), HasSubstr("a2.tif: a page has 1x1 pixels of float32"));
}

}  // namespace
}  // namespace triptych
