#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/formats/binary/colour.hpp"
#include "harness/formats/binary/zlib_stream.hpp"
#include "harness/formats/medical/metaimage.hpp"
#include "harness/formats/medical/metaimage_header.hpp"

namespace triptych {
namespace {

// What each of the header's files holds.
Layout layout_in_each_file(const MetaHeader& header) {
  Layout layout{.shape = header.layout.shape, .vectors = header.layout.vectors};
  for (auto files = std::ssize(header.data_files); files > 1;) {
    files /= layout.item_count();
    layout.shape.erase(layout.shape.begin());
  }
  return layout;
}

void skip_to_values(InputFile& file, const MetaHeader& header, std::int64_t count) {
  const std::int64_t header_size = header.header_size.value_or(0);
  if (header_size > 0) {
    if (header_size < file.position())
      throw bad_input(file.path().string() + ": its HeaderSize ends within the header");
    file.skip(header_size - file.position());
  } else if (header_size < 0 && !header.compressed && !header.is_text) {
    file.skip(std::max<std::int64_t>(0, file.bytes_left() - count * header.type.bytes));
  }
}

// `text` is the header's file, and has been read up to the header's end.
InputFile open_values(const InputFile& text, const MetaHeader& header, const Path& data) {
  InputFile file = within(text.path().string(), [&] { return InputFile(data); });
  if (header.data_files.empty()) file.skip(text.position());
  skip_to_values(file, header, layout_in_each_file(header).count());
  return file;
}

// Checks the file's length before any memory is allocated. Trailing bytes are allowed if HeaderSize
// is set, as for another format's file, or if they may be a line break that an editor added.
std::vector<std::string> require_right_length(InputFile& file, const MetaHeader& header,
                                              const Layout& layout) {
  if (header.is_text || header.compressed) {
    const double max_ratio = header.is_text ? header.type.bytes : kMaxDeflation;
    require_may_hold(file.path(), layout, header.type, max_ratio);
    return {};
  }
  const std::int64_t extra = file.bytes_left() - layout.count() * header.type.bytes;
  if (header.data_files.empty() && (extra == 1 || extra == 2)) return {};
  if (extra > 0 && header.header_size)
    return {check_trailing_bytes(file.path(), extra, layout, header.type)};
  rest_of(file, header.type, layout);  // Throws unless the length is right.
  return {};
}

void read_text_values(InputFile& file, std::span<float> values) {
  const std::vector<std::string> words = split_words(file.read_string(file.bytes_left()));
  within(file.path().string(), [&] {
    if (words.size() != values.size()) {
      throw bad_input(fmt::format("with BinaryData = False it must hold {} as text, and has {}",
                                  counted(values.size(), "number"), words.size()));
    }
    std::ranges::transform(words, values.begin(), parse_number);
  });
}

void read_elements(InputFile& file, const MetaHeader& header, std::span<float> values) {
  if (header.is_text) {
    read_text_values(file, values);
  } else if (header.compressed) {
    Inflater inflater(file);
    read_samples(std::bind_front(&Inflater::read, &inflater), header.type, values);
    inflater.finish();
  } else {
    read_samples(std::bind_front(&InputFile::read, &file), header.type, values);
  }
}

}  // namespace

std::optional<RawArray> locate_metaimage(const Path& path) {
  InputFile text(path);
  const MetaHeader header = within(path.string(), [&] { return read_metaimage_header(text); });
  if (header.is_text || header.compressed || header.data_files.size() > 1 ||
      header.rescaling.changes_values() || header.layout.vectors != Vectors::none)
    return std::nullopt;
  const Path data = header.data_files.empty() ? path : header.data_files.front();
  InputFile file = open_values(text, header, data);
  const std::vector<std::string> warnings = require_right_length(file, header, header.layout);
  return RawArray{data, "MetaImage", header.type, header.layout, file.position(), 0, warnings};
}

ArrayFile read_metaimage(const Path& path) {
  if (const std::optional<RawArray> raw = locate_metaimage(path)) return raw->read_whole();
  InputFile text(path);
  const MetaHeader header = within(path.string(), [&] { return read_metaimage_header(text); });
  const std::vector<Path> paths = header.data_files.empty() ? std::vector{path} : header.data_files;
  const Layout part = layout_in_each_file(header);

  std::vector<std::string> warnings;
  for (const Path& data : paths) {
    InputFile file = open_values(text, header, data);
    for (const std::string& warning : require_right_length(file, header, part))
      add_once(warnings, warning);
  }
  Array array(header.layout);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    InputFile file = open_values(text, header, paths[i]);
    read_elements(file, header, array.values().subspan(i * part.count(), part.count()));
  }
  header.rescaling.apply(array.values());

  ArrayFile read{std::move(array),   header.compressed ? "MetaImage, compressed" : "MetaImage",
                 header.type.name(), paths,
                 warnings,           header.rescaling.changes_values()};
  return is_colour(header.layout, header.type) ? as_grey(std::move(read)) : std::move(read);
}

}  // namespace triptych
