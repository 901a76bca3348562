#include "harness/formats/array_file.hpp"

#include <algorithm>

#include "harness/formats/cfl.hpp"
#include "harness/formats/images/file_series.hpp"
#include "harness/formats/images/png.hpp"
#include "harness/formats/images/tiff.hpp"
#include "harness/formats/medical/metaimage.hpp"
#include "harness/formats/medical/nifti.hpp"
#include "harness/formats/microscopy/mrc.hpp"
#include "harness/formats/microscopy/spider.hpp"
#include "harness/formats/microscopy/star_images.hpp"
#include "harness/formats/npy.hpp"
#include "harness/formats/preview.hpp"
#include "harness/formats/rounding_writer.hpp"
#include "harness/formats/vector_writers.hpp"
#include "harness/tables/number_table.hpp"

namespace triptych {
namespace {

bool is_metaimage(const Path& path) {
  return extension_of(path) == ".mha" || extension_of(path) == ".mhd";
}

bool is_npy(const Path& path) {
  return extension_of(path) == ".npy";
}

struct Format {
  ArrayFile (*read)(const Path&) = nullptr;
  std::function<std::optional<SequenceFile>(const Path&)> locate;
};

template <auto kLocate>
std::optional<SequenceFile> locate_raw(const Path& path) {
  const std::optional<RawArray> raw = kLocate(path);
  return raw ? std::optional(raw->as_sequence()) : std::nullopt;
}

SequenceFile locate_series(const Path& folder_or_pattern) {
  const FileSeries series = find_series(folder_or_pattern);
  SequenceFile file =
      is_png(series.paths.front()) ? locate_pngs(series.paths) : locate_tiff_pages(series.paths);
  file.format += ", " + series.summary();
  file.warnings.insert(file.warnings.end(), series.warnings.begin(), series.warnings.end());
  return file;
}

template <auto kLocate>
ArrayFile read_located(const Path& path) {
  return kLocate(path).read_whole();
}

// Detects the format by name, or else by header. `read` is null if the file holds no array.
Format format_of(const Path& path) {
  if (names_a_series(path)) return {read_located<locate_series>, locate_series};
  if (is_star(path)) return {read_located<locate_star_images>, locate_star_images};
  if (is_tiff(path)) return {read_located<locate_tiff>, locate_tiff};
  if (is_npy(path)) return {read_npy, locate_raw<locate_npy>};
  if (is_metaimage(path)) return {read_metaimage, locate_raw<locate_metaimage>};
  if (is_nifti(path)) return {read_nifti};
  if (is_png(path)) return {read_png};
  if (is_cfl(path)) return {read_cfl};
  if (is_named_mrc(path) || is_named_packed_mrc(path) || looks_like_mrc(path))
    return {read_mrc, locate_raw<locate_mrc>};
  if (is_named_spider(path) || looks_like_spider(path))
    return {read_located<locate_spider>, locate_raw<locate_spider>};
  return {};
}

std::unique_ptr<ArrayWriter> open_format(const Path& path, const Layout& layout,
                                         Compression compression, const GreyScale& grey) {
  if (is_metaimage(path))
    return in_physical_units(layout, open_metaimage_writer(path, layout, compression));
  if (compression != Compression::none) {
    throw bad_input(path.string() + ": `compress` is for .mha and .mhd files");
  }
  if (is_npy(path)) return open_npy_writer(path, layout);
  if (is_nifti(path)) return in_physical_units(layout, open_nifti_writer(path, layout));
  if (layout.vectors != Vectors::none && layout.vectors != Vectors::complex && !is_png(path)) {
    throw bad_input(path.string() +
                    ": vectors are written to .npy, .mha, .mhd, .nii or .nii.gz files");
  }
  if (extension_of(path) == ".cfl") return open_cfl_writer(path, layout);
  if (is_named_mrc(path)) return open_mrc_writer(path, layout);
  if (is_named_spider(path)) return open_spider_writer(path, layout);
  if (is_tiff(path)) return open_tiff_writer(path, layout, grey);
  if (is_png(path)) return grey ? open_png_writer(path, layout, grey) : open_preview(path, layout);
  throw bad_input(path.string() + ": arrays are written to " + kArrayFormats + " files");
}

}  // namespace

ArrayFile SequenceFile::read_whole() const {
  Array array(sequence.layout);
  sequence.read(0, array.values());
  return {std::move(array), format, dtype, data_paths, warnings, is_rescaled};
}

ArrayFile read_array(const Path& path) {
  if (const auto read = format_of(path).read) return read(path);
  throw bad_input(path.string() + ": arrays are read from " + kArrayFormats + " files");
}

std::optional<SequenceFile> locate_images(const Path& path) {
  const Format format = format_of(path);
  const std::optional<SequenceFile> file = format.locate ? format.locate(path) : std::nullopt;
  return file && file->sequence.layout.shape.size() == 3 ? file : std::nullopt;
}

std::optional<NumberTable> read_image_columns(const Path& path,
                                              const std::vector<ColumnSpec>& columns) {
  if (columns.empty() || names_a_series(path) || !is_star(path)) return std::nullopt;
  return read_star_columns(path, columns);
}

TableFile read_table(const Path& path, const std::vector<ColumnSpec>& columns) {
  if (is_npy(path)) return {read_npy_table(path), {}};
  const std::string text = read_text(path, kMaxTableBytes);
  return within(path.string(), [&] { return parse_number_table(text, columns); });
}

ArrayFile read_array_or_table(const Path& path) {
  if (const auto read = format_of(path).read) return read(path);
  const TableFile file = read_table(path);
  Array array({.shape = file.table.shape});
  std::ranges::copy(file.table.values, array.values().begin());
  return {std::move(array), "text", "text", {path}, file.warnings};
}

Path companion_of(const Path& path, Compression compression) {
  if (extension_of(path) == ".cfl") return cfl_part(path, ".hdr");
  if (extension_of(path) != ".mhd") return path;
  return Path(path).replace_extension(compression == Compression::zlib ? ".zraw" : ".raw");
}

std::unique_ptr<ArrayWriter> open_writer(const Path& path, const Layout& layout,
                                         Compression compression, const GreyScale& grey) {
  if (layout.vectors == Vectors::complex && !is_npy(path) && extension_of(path) != ".cfl")
    throw bad_input(path.string() + ": complex values are written to .npy or .cfl files");
  return rounded(layout, open_format(path, layout, compression, grey));
}

std::unique_ptr<ArrayWriter> open_preview(const Path& path, const Layout& layout) {
  if (!is_png(path)) throw bad_input(path.string() + ": a preview is a .png file");
  auto preview = open_preview_writer(path, layout.without_vectors());
  return layout.vectors == Vectors::none ? std::move(preview)
                                         : as_lengths(layout, std::move(preview));
}

}  // namespace triptych
