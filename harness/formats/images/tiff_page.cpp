#include "harness/formats/images/tiff_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/support/host_memory.hpp"
#include "harness/formats/binary/colour.hpp"
#include "harness/formats/binary/zlib_stream.hpp"

namespace triptych {
namespace {

void read_row(std::span<const std::byte> bytes, const TiffPage& page, std::span<float> values) {
  if (page.channels == 1) {
    read_samples(from_memory(bytes), page.type, values);
    return;
  }
  std::vector<float> pixels(values.size() * page.channels);
  read_samples<float>(from_memory(bytes), page.type, pixels);
  to_grey(pixels, page.channels, values);
}

void read_row(std::span<const std::byte> bytes, const TiffPage& page,
              std::span<std::uint16_t> values) {
  read_samples(from_memory(bytes), page.type, values);
}

bool is_deflated(const TiffHandle& tiff) {
  const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  return compression == COMPRESSION_DEFLATE || compression == COMPRESSION_ADOBE_DEFLATE;
}

// The highest ratio that the current page's compression can reach.
double max_compression_ratio(const TiffHandle& tiff) {
  if (is_deflated(tiff)) return kMaxDeflation;
  switch (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE:
      return 1;
    case COMPRESSION_PACKBITS:
      return 64;
    case COMPRESSION_LZW:
      return 4096;
    default:
      return 0x1p20;  // Zstandard reaches 2¹⁵.
  }
}

// A strip is a tile that is as wide as the page.
Extent tile_of(const TiffHandle& tiff, const TiffPage& page) {
  if (TIFFIsTiled(tiff.get()) != 0) {
    return {tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
            tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)};
  }
  return {page.size.x,
          std::min<std::int64_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), page.size.y)};
}

// The tile as the file stores it, still compressed.
std::vector<std::uint8_t> read_raw_tile(const TiffHandle& tiff, std::uint32_t index) {
  const std::uint64_t length = TIFFGetStrileByteCount(tiff.get(), index);
  if (length == 0)
    throw bad_input(tiff.path().string() + ": a part of it has no data, as in a sparse TIFF");
  const std::uint64_t size = file_size(tiff.path());
  if (length > size || TIFFGetStrileOffset(tiff.get(), index) > size - length)
    throw bad_input(tiff.path().string() + ": the file ends too early");
  std::vector<std::uint8_t> raw(length);
  const auto read = TIFFIsTiled(tiff.get()) != 0 ? TIFFReadRawTile : TIFFReadRawStrip;
  tiff.require(read(tiff.get(), index, raw.data(), std::ssize(raw)) == std::ssize(raw));
  if (tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB)
    TIFFReverseBits(raw.data(), std::ssize(raw));
  return raw;
}

// Returns how many rows the tile holds. libtiff stops inflating when it has the rows that it wants.
// Damage often makes a stream longer, and libtiff then gives wrong values with no error.
std::int64_t check_deflated_tile(const TiffHandle& tiff, std::uint32_t index,
                                 std::int64_t row_bytes) {
  const std::vector<std::uint8_t> raw = read_raw_tile(tiff, index);
  const std::optional<std::int64_t> length = inflated_length(std::as_bytes(std::span(raw)));
  if (!length) throw bad_input(tiff.path().string() + ": its compressed data is damaged");
  const std::int64_t rows = ceil_div(*length, row_bytes);
  const ttag_t height = TIFFIsTiled(tiff.get()) != 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP;
  if (rows > tiff.field<std::uint32_t>(height))
    throw bad_input(tiff.path().string() + ": it holds more values than its header says");
  return rows;
}

// Some writers pad the last strip. libtiff's default decoder then leaves its last values unwritten.
void allow_padded_strip(const TiffHandle& tiff) {
  tiff.require(TIFFSetField(tiff.get(), TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB) == 1);
}

// Reversing all the values mirrors both the rows and the columns.
template <class Value>
void turn_upright(const TiffHandle& tiff, const TiffPage& page, std::span<Value> values) {
  const auto orientation = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION);
  if (orientation == ORIENTATION_BOTRIGHT || orientation == ORIENTATION_BOTLEFT)
    std::ranges::reverse(values);
  if (orientation != ORIENTATION_TOPRIGHT && orientation != ORIENTATION_BOTLEFT) return;
  for (std::int64_t row = 0; row < page.size.y; ++row)
    std::ranges::reverse(values.subspan(row * page.size.x, page.size.x));
}

}  // namespace

std::string TiffPage::text() const {
  return fmt::format("{}x{} pixels of {}", size.x, size.y, type.name());
}

TiffPage describe_page(const TiffHandle& tiff) {
  const std::string name = tiff.path().string();
  const auto channels = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  const bool colour = channels >= 3 &&
                      tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB &&
                      tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
  if (channels != 1 && !colour) {
    throw bad_input(
        fmt::format("{}: its pixels have {} channels; save it as grey pages, in tifffile by "
                    "photometric='minisblack'",
                    name, channels));
  }
  const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  const auto bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  SampleType type{.kind = 'u', .bytes = bits / 8};
  if (format == SAMPLEFORMAT_INT) type.kind = 'i';
  if (format == SAMPLEFORMAT_IEEEFP) type.kind = 'f';
  if (format > SAMPLEFORMAT_VOID || bits % 8 != 0 || !type.readable()) {
    throw bad_input(fmt::format(
        "{}: its samples of {} bits are not integers or floats of 8, 16, 32 or 64", name, bits));
  }
  if (tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION) > ORIENTATION_BOTLEFT)
    throw bad_input(name + ": its Orientation tag swaps rows and columns; save it upright");
  if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1)
    throw bad_input(name + ": it has several images to a page; save it as a plain stack");
  return {{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
           tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)},
          type,
          channels};
}

void require_may_hold(const TiffHandle& tiff, const TiffPage& page, std::int64_t pages) {
  const Extent tile = tile_of(tiff, page);
  const double ratio = max_compression_ratio(tiff) / page.channels;
  require_may_hold(tiff.path(), {.shape = {pages, page.size.y, page.size.x}}, page.type, ratio);
  require_may_hold(tiff.path(), {.shape = {tile.y, tile.x}}, page.type, ratio);
}

template <class Value>
void read_page(const TiffHandle& tiff, const TiffPage& page, std::span<Value> values) {
  const Extent tile = tile_of(tiff, page);
  const std::int64_t row_bytes = tile.x * page.channels * page.type.bytes;
  // Asking the system takes longer than reading a small page.
  if (const std::int64_t tile_bytes = checked_product(tile.y, row_bytes);
      tile_bytes > 16 * kMebibyte)
    require_host_memory(tile_bytes, tiff.path().string());
  std::vector<std::byte> bytes(tile.y * row_bytes);
  const bool is_tiled = TIFFIsTiled(tiff.get()) != 0;
  const auto decode = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;

  std::uint32_t index = 0;
  for (std::int64_t top = 0; top < page.size.y; top += tile.y) {
    for (std::int64_t left = 0; left < page.size.x; left += tile.x) {
      const std::int64_t rows = std::min(tile.y, page.size.y - top);
      if (is_deflated(tiff)) {
        const std::int64_t stored_rows = check_deflated_tile(tiff, index, row_bytes);
        if (!is_tiled && stored_rows > rows) allow_padded_strip(tiff);
      }
      tiff.require(decode(tiff.get(), index++, bytes.data(), std::ssize(bytes)) >=
                   rows * row_bytes);
      for (std::int64_t row = 0; row < rows; ++row) {
        const auto target =
            values.subspan((top + row) * page.size.x + left, std::min(tile.x, page.size.x - left));
        read_row(std::span(bytes).subspan(row * row_bytes), page, target);
      }
    }
  }
  turn_upright(tiff, page, values.first(page.size.count()));
}

template <class Value>
void read_unlisted_page(const TiffHandle& tiff, TiffPage page, std::int64_t number,
                        std::span<Value> values) {
  page.type.big_endian = TIFFIsBigEndian(tiff.get()) != 0;
  InputFile file(tiff.path());
  file.skip(static_cast<std::int64_t>(TIFFGetStrileOffset(tiff.get(), 0)));
  file.skip(number * page.size.count() * page.type.bytes);
  read_samples([&](std::span<std::byte> bytes) { file.read(bytes); }, page.type, values);
}

template void read_page(const TiffHandle&, const TiffPage&, std::span<float>);
template void read_page(const TiffHandle&, const TiffPage&, std::span<std::uint16_t>);
template void read_unlisted_page(const TiffHandle&, TiffPage, std::int64_t, std::span<float>);
template void read_unlisted_page(const TiffHandle&, TiffPage, std::int64_t,
                                 std::span<std::uint16_t>);

Palette palette_of(const TiffHandle& tiff, const TiffPage& page) {
  const std::uint16_t* red = nullptr;
  const std::uint16_t* green = nullptr;
  const std::uint16_t* blue = nullptr;
  if (tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_PALETTE ||
      page.type.kind != 'u' || page.type.bytes > 2 ||
      TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 1) {
    return {};
  }
  Palette palette{.greys = std::vector<float>(std::size_t{1} << 8 * page.type.bytes)};
  std::vector<float> colours;
  for (std::size_t index = 0; index < palette.greys.size(); ++index) {
    for (const std::uint16_t* channel : {red, green, blue}) colours.push_back(channel[index]);
  }
  // The map has 16 bits, though some writers fill only the lower 8.
  if (page.type.bytes == 1 && std::ranges::max(colours) > 255) {
    for (float& level : colours) level = std::floor(level / 256);
  }
  palette.has_colour = to_grey(colours, 3, palette.greys);
  return palette;
}

}  // namespace triptych
