// Arrays in files. The extension names the format.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"
#include "algorithms/common/outputs.hpp"
#include "backends/array.hpp"
#include "harness/system/file.hpp"
#include "harness/tables/number_table.hpp"

namespace triptych {

inline constexpr const char* kArrayFormats =
    ".npy, .mha, .mhd, .nii, .nii.gz, .mrc, .mrcs, .spi, .stk, .cfl, .tif or .png";

struct ArrayFile {
  Array array;
  std::string format;
  std::string dtype;             // as stored
  std::vector<Path> data_paths;  // where the values are, which for .mhd is another file
  std::vector<std::string> warnings;
  bool is_rescaled = false;  // whether the header's scaling has changed the stored values
};

// As ArrayFile, but the values stay in the file until they are read.
struct SequenceFile {
  Sequence sequence;
  std::string format;
  std::string dtype;
  std::vector<Path> data_paths;
  std::vector<std::string> warnings;
  bool is_rescaled = false;
  // As `sequence.read`, without converting. Null unless the values are plain uint16, as a
  // detector's counts usually are.
  std::function<void(std::int64_t first_image, std::span<std::uint16_t> images)> read_uint16;

  [[nodiscard]] ArrayFile read_whole() const;
};

// One of kArrayFormats, or a folder or pattern of TIFFs or PNGs.
ArrayFile read_array(const Path& path);
// Nothing unless the file is a stack of images, [image][y][x], that can be read one by one.
std::optional<SequenceFile> locate_images(const Path& path);
// Reads whichever of `columns` the file gives for each of its images. Only STAR files have any.
std::optional<NumberTable> read_image_columns(const Path& path,
                                              const std::vector<ColumnSpec>& columns);
// .npy, or any other file as text.
TableFile read_table(const Path& path, const std::vector<ColumnSpec>& columns = {});
// An array, or any other file as a text table in float32.
ArrayFile read_array_or_table(const Path& path);

// Takes an array's values in order, in whole items.
class ArrayWriter : public Interface {
 public:
  virtual void append(std::span<const float> values) = 0;
  // The file appears only now.
  virtual void finish() = 0;
};

enum class Compression : std::uint8_t { none, zlib };

// One of kArrayFormats, where .png is a preview. With `grey`, .tif and .png hold those levels,
// pixel for pixel. Throws at once if the file cannot be written.
std::unique_ptr<ArrayWriter> open_writer(const Path& path, const Layout& layout,
                                         Compression compression = Compression::none,
                                         const GreyScale& grey = nullptr);
// The second file that open_writer() creates for `path`, or `path` itself if there is none.
Path companion_of(const Path& path, Compression compression);
// A writer for a preview alone.
std::unique_ptr<ArrayWriter> open_preview(const Path& path, const Layout& layout);

}  // namespace triptych
