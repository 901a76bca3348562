#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "algorithms/text.hpp"
#include "backends/host_memory.hpp"
#include "harness/io/colour.hpp"
#include "harness/io/file_series.hpp"
#include "harness/io/samples.hpp"
#include "harness/io/tiff.hpp"
#include "harness/io/tiff_handle.hpp"

namespace triptych {
namespace {

struct Page {
  Extent size;
  SampleType type;
  int channels = 1;

  [[nodiscard]] std::string text() const {
    return fmt::format("{}x{} pixels of {}", size.x, size.y, type.name());
  }
};

Page describe_page(const TiffHandle& tiff) {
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
  return {{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
           tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)},
          type,
          channels};
}

// A page's tags end with the place of the next. Where that is cut off, libtiff takes the page for
// the last.
void require_whole_tags(const TiffHandle& tiff) {
  const bool big = TIFFIsBigTIFF(tiff.get()) != 0;
  const SampleType count_type{'u', big ? 8 : 2, TIFFIsBigEndian(tiff.get()) != 0};
  InputFile file(tiff.path());
  file.skip(static_cast<std::int64_t>(TIFFCurrentDirOffset(tiff.get())));
  std::array<double, 1> tags{};
  read_samples<double>([&](std::span<std::byte> bytes) { file.read(bytes); }, count_type, tags);
  const double needed = big ? 20 * tags[0] + 8 : 12 * tags[0] + 4;
  if (needed > static_cast<double>(file.bytes_left()))
    throw bad_input(tiff.path().string() + ": the file ends too early");
}

// All but thumbnails.
void for_each_page(const TiffHandle& tiff, const std::function<void(const Page&)>& visit) {
  do {
    if (TIFFLastDirectory(tiff.get()) != 0) require_whole_tags(tiff);
    const bool reduced =
        (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    if (!reduced) visit(describe_page(tiff));
  } while (TIFFReadDirectory(tiff.get()) == 1);
  tiff.require(!tiff.has_complained());
}

std::string description_of(const TiffHandle& tiff) {
  const char* text = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION);
  return text == nullptr ? "" : text;
}

std::int64_t count_in(const std::string& text) {
  return std::llround(std::clamp(to_number(text).value_or(0), 0.0, 0x1p31));
}

// What ImageJ's description gives after "key=", or 0.
std::int64_t imagej_count(const TiffHandle& tiff, const std::string& key) {
  const std::string text = description_of(tiff);
  for (const std::string& line : split(text, '\n')) {
    if (!text.starts_with("ImageJ=") || !line.starts_with(key + "=")) continue;
    return count_in(line.substr(key.size() + 1));
  }
  return 0;
}

// The length that OME's description gives an axis of its first image, or 0.
std::int64_t ome_length(const TiffHandle& tiff, char axis) {
  const std::string text = description_of(tiff);
  const std::string key = fmt::format(" Size{}=", axis);
  const std::size_t found = text.find(key, text.find("<OME"));
  if (found == std::string::npos) return 0;
  const std::string quoted = text.substr(found + key.size());
  return quoted.empty() ? 0 : count_in(quoted.substr(1, quoted.find(quoted[0], 1) - 1));
}

// Saved from tifffile, a plain stack is labelled as channels alone.
bool mixes_channels_and_planes(const TiffHandle& tiff) {
  const std::int64_t channels = imagej_count(tiff, "channels");
  if (channels > 1) return channels < imagej_count(tiff, "images");
  return ome_length(tiff, 'C') > describe_page(tiff).channels &&
         ome_length(tiff, 'Z') * ome_length(tiff, 'T') > 1;
}

// ImageJ lists only the first page of a large stack. The others follow it, and its text counts
// them.
std::int64_t unlisted_stack(const TiffHandle& tiff) {
  if (TIFFLastDirectory(tiff.get()) == 0 || TIFFIsTiled(tiff.get()) != 0) return 0;
  if (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE) return 0;
  const std::int64_t images = imagej_count(tiff, "images");
  if (describe_page(tiff).channels == 1) return images;
  if (images <= 1) return 0;
  throw bad_input(tiff.path().string() + ": it is a large stack in colour; save it as grey pages");
}

// One that keeps its images otherwise than one to a page would be misread without a sign.
void require_plain_stack(const TiffHandle& tiff) {
  const bool hidden_pages = tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1 ||
                            description_of(tiff).find("\"truncated\": true") != std::string::npos;
  if (hidden_pages || mixes_channels_and_planes(tiff)) {
    throw bad_input(
        tiff.path().string() +
        ": it has several channels, or several images to a page; save it as a plain stack");
  }
}

void read_unlisted_page(const TiffHandle& tiff, Page page, std::int64_t number,
                        std::span<float> values) {
  page.type.big_endian = TIFFIsBigEndian(tiff.get()) != 0;
  InputFile file(tiff.path());
  file.skip(static_cast<std::int64_t>(TIFFGetStrileOffset(tiff.get(), 0)));
  file.skip(number * page.size.count() * page.type.bytes);
  read_samples([&](std::span<std::byte> bytes) { file.read(bytes); }, page.type, values);
}

void read_row(std::span<const std::byte> bytes, const Page& page, std::span<float> values) {
  if (page.channels == 1) {
    read_samples(from_memory(bytes), page.type, values);
    return;
  }
  std::vector<float> pixels(values.size() * page.channels);
  read_samples<float>(from_memory(bytes), page.type, pixels);
  to_grey(pixels, page.channels, values);
}

// By which the current page's compression can shrink it.
double most_ratio(const TiffHandle& tiff) {
  switch (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE:
      return 1;
    case COMPRESSION_PACKBITS:
      return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
      return kMostDeflation;
    case COMPRESSION_LZW:
      return 4096;
    default:
      return 0x1p20;  // Zstandard reaches 2¹⁵.
  }
}

// A strip is a tile that is as wide as the page.
Extent tile_of(const TiffHandle& tiff, const Page& page) {
  if (TIFFIsTiled(tiff.get()) != 0) {
    return {tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
            tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)};
  }
  return {page.size.x,
          std::min<std::int64_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), page.size.y)};
}

// Of so many pages like the current one.
void require_may_hold(const TiffHandle& tiff, const Page& page, std::int64_t pages) {
  const Extent tile = tile_of(tiff, page);
  const double ratio = most_ratio(tiff) / page.channels;
  require_may_hold(tiff.path(), {.shape = {pages, page.size.y, page.size.x}}, page.type, ratio);
  require_may_hold(tiff.path(), {.shape = {tile.y, tile.x}}, page.type, ratio);
}

void read_page(const TiffHandle& tiff, const Page& page, std::span<float> values) {
  const Extent tile = tile_of(tiff, page);
  const std::int64_t row_bytes = tile.x * page.channels * page.type.bytes;
  require_host_memory(checked_product(tile.y, row_bytes), tiff.path().string());
  std::vector<std::byte> bytes(tile.y * row_bytes);
  const auto decode = TIFFIsTiled(tiff.get()) != 0 ? TIFFReadEncodedTile : TIFFReadEncodedStrip;

  std::uint32_t index = 0;
  for (std::int64_t top = 0; top < page.size.y; top += tile.y) {
    for (std::int64_t left = 0; left < page.size.x; left += tile.x) {
      const std::int64_t rows = std::min(tile.y, page.size.y - top);
      tiff.require(decode(tiff.get(), index++, bytes.data(), std::ssize(bytes)) >=
                   rows * row_bytes);
      for (std::int64_t row = 0; row < rows; ++row) {
        const auto target =
            values.subspan((top + row) * page.size.x + left, std::min(tile.x, page.size.x - left));
        read_row(std::span(bytes).subspan(row * row_bytes), page, target);
      }
    }
  }
}

// The pages of some files, which are all alike.
struct Stack {
  // What a file lists: a page, or the first of an unlisted stack.
  struct Entry {
    std::size_t file;
    toff_t offset;
    std::int64_t end_page;
  };

  void read(std::int64_t first_page, std::span<float> values) const;

  std::vector<Path> paths;
  std::vector<Entry> entries;
  Page page;
  std::int64_t pages = 0;
  std::vector<std::string> warnings;
};

void Stack::read(std::int64_t first_page, std::span<float> values) const {
  std::optional<TiffHandle> tiff;
  for (std::int64_t number = first_page; !values.empty(); ++number) {
    const auto entry = std::ranges::upper_bound(entries, number, {}, &Entry::end_page);
    const std::int64_t first = entry == entries.begin() ? 0 : std::prev(entry)->end_page;
    if (!tiff || tiff->path() != paths[entry->file]) tiff.emplace(paths[entry->file]);
    tiff->require(TIFFSetSubDirectory(tiff->get(), entry->offset) == 1);
    const Page found = describe_page(*tiff);
    if (found.size != page.size) throw bad_input(tiff->path().string() + ": it has changed");
    if (entry->end_page - first > 1) {
      read_unlisted_page(*tiff, found, number - first, values.first(page.size.count()));
    } else {
      read_page(*tiff, found, values);
    }
    values = values.subspan(page.size.count());
  }
}

Stack survey(const std::vector<Path>& paths) {
  Stack stack{.paths = paths};
  for (std::size_t file = 0; file < paths.size(); ++file) {
    const Path& path = paths[file];
    const TiffHandle tiff(path);
    require_plain_stack(tiff);
    const std::int64_t per_entry = std::max<std::int64_t>(unlisted_stack(tiff), 1);
    if (tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT) {
      add_once<std::string>(stack.warnings,
                            "its orientation is not applied; rows are read as stored");
    }
    if (tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE) {
      add_once<std::string>(stack.warnings,
                            "its colour map is not applied; values are read as stored");
    }
    for_each_page(tiff, [&](const Page& page) {
      if (page.channels > 1) add_once<std::string>(stack.warnings, kColourNote);
      if (stack.pages == 0) stack.page = page;
      if (page.text() != stack.page.text()) {
        throw bad_input(fmt::format("{}: a page has {}, but the first of {} has {}", path.string(),
                                    page.text(), paths.front().string(), stack.page.text()));
      }
      require_may_hold(tiff, page, per_entry);
      stack.pages += per_entry;
      stack.entries.push_back({file, TIFFCurrentDirOffset(tiff.get()), stack.pages});
    });
  }
  if (stack.pages == 0) throw bad_input(paths.front().string() + ": it has only thumbnails");
  return stack;
}

SequenceFile locate_pages(const std::vector<Path>& paths) {
  const auto stack = std::make_shared<const Stack>(survey(paths));
  const Layout layout{.shape = {stack->pages, stack->page.size.y, stack->page.size.x}};
  return {{layout, std::bind_front(&Stack::read, stack)},
          "tiff",
          stack->page.type.name(),
          paths,
          stack->warnings};
}

SequenceFile locate_series(const Path& folder_or_pattern) {
  const FileSeries series = find_series(folder_or_pattern, is_tiff);
  if (series.paths.empty())
    throw bad_input(folder_or_pattern.string() + ": there are no .tif files");
  SequenceFile file = locate_pages(series.paths);
  file.format += ", " + series.summary();
  file.warnings.insert(file.warnings.end(), series.warnings.begin(), series.warnings.end());
  return file;
}

}  // namespace

SequenceFile locate_tiff(const Path& path) {
  if (names_a_series(path)) return locate_series(path);
  SequenceFile file = locate_pages({path});
  std::vector<std::int64_t>& shape = file.sequence.layout.shape;
  if (shape.front() == 1) shape.erase(shape.begin());
  return file;
}

}  // namespace triptych
