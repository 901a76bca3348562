// A problem's inputs, by name.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/common/parameter.hpp"
#include "backends/array.hpp"

namespace triptych {

// A few numbers that describe a problem, such as its geometry, and so are kept in double.
struct NumberTable {
  std::vector<std::int64_t> shape;  // (rows, columns), or (rows,) for one column
  std::vector<double> values;
  std::vector<std::string> names;  // of the columns, where a header gave them
  std::vector<int> lines;          // each row's line number, in a text file
  // For each of `names`, the unit that the header gave, or "". The values are converted already.
  std::vector<std::string> header_units;

  // The index of the column with this canonical name.
  [[nodiscard]] std::optional<std::size_t> column(const std::string& name) const;
  // "line 7", or else "row 5".
  [[nodiscard]] std::string place_of(std::size_t row) const;
};

// A column that a table's header may name. If no column is required, a header must name all of
// them, or else it is taken as a title.
struct ColumnSpec {
  using Units = std::map<std::string, double>;

  std::vector<std::string> names;  // in lower case, with the canonical name first
  bool required = false;
  Units units;       // accepted units and their scale factors; none if dimensionless
  std::string item;  // what a row describes, which a header may add to the name: "trap"
};

// Images, [image][y][x], that stay in their file until they are wanted.
struct Sequence {
  Layout layout;
  std::function<void(std::int64_t first_image, std::span<float> images)> read;
  float peak = 0;  // the largest magnitude, once InputSpec::calibrate_in_file has found it

  // Enough to keep all cores reading, within a small share of the free memory.
  [[nodiscard]] std::int64_t images_per_read() const;
  // Passes all the values to `look` in order, a few images at a time.
  void scan(const std::function<void(std::int64_t offset, std::span<const float>)>& look) const;
};

struct Inputs {
  std::map<std::string, std::shared_ptr<const Array>> arrays;
  std::map<std::string, std::shared_ptr<const NumberTable>> tables;
  std::map<std::string, std::shared_ptr<const Sequence>> sequences;
  std::map<std::string, std::string> integer_types;  // for inputs stored as integers: "uint16"
  // For the arrays that went to the device as they were read: how long those copies took.
  std::map<std::string, double> direct_upload_ms;

  [[nodiscard]] bool has_direct_uploads() const { return !direct_upload_ms.empty(); }

  // Stores a copy of the values.
  void add(const std::string& array, const Layout& layout, std::span<const float> values) {
    arrays[array] = std::make_shared<Array>(layout, values);
  }

  // For an array on a device, this is a copy on the host.
  [[nodiscard]] std::span<const float> values(const std::string& array) const {
    return arrays.at(array)->values();
  }

  // The values where they lie.
  [[nodiscard]] ArrayView<const float> view(const std::string& array) const {
    return arrays.at(array)->view();
  }

  // These accept an array or a sequence. A sequence's images are read into `scratch`, and for
  // images() so are those on a device.
  [[nodiscard]] const Layout& layout(const std::string& input) const;
  [[nodiscard]] std::span<const float> images(const std::string& input, std::int64_t first,
                                              std::int64_t count,
                                              std::vector<float>& scratch) const {
    return on_host(view_of_images(input, first, count, scratch), scratch);
  }
  [[nodiscard]] ArrayView<const float> view_of_images(const std::string& input, std::int64_t first,
                                                      std::int64_t count,
                                                      std::vector<float>& scratch) const;
};

// The parameter `size` of a synthetic image, and a parameter that names an image file instead.
Parameter image_size_parameter(const std::string& fallback);
Parameter image_parameter(const std::string& input);

// Throws `bad_input` if a given setting differs from the value `found` in a file.
void require_as_found(const Settings& given, const Settings& found);

// Returns `given`, with the setting `size` taken from the files of the inputs `images`. Throws
// `bad_input` if a file is not a single image, or if its size differs from another file's or from
// the given size.
Settings sized_by(const std::vector<std::string>& images, const std::string& size, Settings given,
                  const Inputs& files);

}  // namespace triptych
