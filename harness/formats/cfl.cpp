#include "harness/formats/cfl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "backends/support/host_memory.hpp"
#include "backends/support/text.hpp"
#include "harness/formats/binary/axis_order.hpp"
#include "harness/formats/binary/samples.hpp"

namespace triptych {
namespace {

constexpr int kDimensions = 16;
constexpr int kCoilDimension = 3;
constexpr int kSliceDimension = 13;

bool is_named_cfl(const Path& path) {
  return extension_of(path) == ".cfl" || extension_of(path) == ".hdr";
}

std::vector<std::int64_t> parse_dimensions(const std::string& header) {
  const std::vector<std::string> lines = split(header, '\n');
  const auto title = std::ranges::find(lines, "# Dimensions", trim);
  std::vector<std::int64_t> sides;
  if (lines.end() - title < 2) throw bad_input("not a BART header: it has no '# Dimensions'");
  for (const std::string& word : split_words(*std::next(title))) {
    const double side = parse_number(word);
    if (side < 1 || side > 0x1p53 || side != std::floor(side))
      throw bad_input("it has a dimension of " + word);
    sides.push_back(std::llround(side));
  }
  if (sides.empty()) throw bad_input("it lists no dimensions");
  sides.resize(std::max<std::size_t>(sides.size(), kDimensions), 1);
  return sides;
}

bool is_bart_header(const Path& path) {
  return read_file(path).find("# Dimensions") != std::string::npos;
}

Layout cfl_layout(const std::vector<std::int64_t>& sides) {
  std::vector<int> axes{0, 1, 2};
  std::ranges::stable_partition(axes, [&](int axis) { return sides[axis] > 1; });
  axes.insert(axes.begin() + 2, kCoilDimension);
  if (sides[axes.back()] == 1) axes.pop_back();
  for (int axis = kCoilDimension + 1; axis < std::ssize(sides); ++axis) {
    if (sides[axis] > 1) axes.push_back(axis);
  }
  Layout layout{.bart_axes = {axes.rbegin(), axes.rend()}};
  for (const int axis : layout.bart_axes) layout.shape.push_back(sides[axis]);
  return layout;
}

std::vector<int> axes_to_save(const Layout& layout) {
  if (!layout.bart_axes.empty()) return layout.bart_axes;
  const auto count = static_cast<int>(layout.without_vectors().shape.size());
  std::vector<int> axes;
  for (int axis = count - 1; axis >= 0; --axis) {
    const int of_kspace = axis == 2 ? kCoilDimension : kSliceDimension + axis - 3;
    axes.push_back(layout.vectors == Vectors::complex && axis > 1 ? of_kspace : axis);
  }
  return axes;
}

// Buffers all values, since the file may store them in another order.
class CflWriter final : public ArrayWriter {
 public:
  CflWriter(const Path& path, const Layout& layout)
      : header_(cfl_part(path, ".hdr")),
        data_(cfl_part(path, ".cfl")),
        numbers_(layout.without_vectors()),
        axes_(axes_to_save(layout)),
        parts_(layout.vectors == Vectors::complex ? 2 : 1) {
    std::vector<std::int64_t> sides(std::max(kDimensions, std::ranges::max(axes_) + 1), 1);
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
      sides[axes_[axis]] = numbers_.shape[axis];
    header_.write(fmt::format("# Dimensions\n{}\n", fmt::join(sides, " ")));
    data_.reserve_room(2 * kFloatBytes * numbers_.count());
    require_host_memory((2 + parts_) * kFloatBytes * numbers_.count(), path.string());
    values_.reserve(layout.count());
  }

  void append(std::span<const float> values) override {
    values_.insert(values_.end(), values.begin(), values.end());
  }

  void finish() override {
    std::vector<float> file(2 * numbers_.count());
    for_each_stored(numbers_.shape, axes_, [&](std::int64_t index, std::int64_t stored) {
      std::copy_n(&values_[parts_ * index], parts_, &file[2 * stored]);
    });
    data_.write(std::as_bytes(std::span(file)));
    header_.flush();
    data_.commit();
    header_.commit();
  }

 private:
  OutputFile header_;
  OutputFile data_;
  Layout numbers_;
  std::vector<int> axes_;
  int parts_;
  std::vector<float> values_;
};

}  // namespace

Path cfl_part(Path path, std::string extension) {
  if (!is_named_cfl(path)) return path += extension;
  if (extension_of(path) == extension) return path;
  if (path.extension() == ".CFL") extension = ".HDR";
  if (path.extension() == ".HDR") extension = ".CFL";
  return path.replace_extension(extension);
}

bool is_cfl(const Path& path) {
  std::error_code unknown;
  return is_named_cfl(path) || (!exists(path, unknown) && exists(cfl_part(path, ".cfl"), unknown));
}

ArrayFile read_cfl(const Path& path) {
  const Path header = cfl_part(path, ".hdr");
  const std::string text = read_text(header);
  const Layout numbers =
      within(header.string(), [&] { return cfl_layout(parse_dimensions(text)); });
  const Layout pairs = numbers.with_vectors(2, Vectors::complex);
  InputFile data(cfl_part(path, ".cfl"));
  const Array file = read_samples(rest_of(data, {}, pairs), {}, pairs);
  Array array(pairs);
  for_each_stored(numbers.shape, numbers.bart_axes, [&](std::int64_t index, std::int64_t stored) {
    std::copy_n(&file.values()[2 * stored], 2, &array.values()[2 * index]);
  });
  return {std::move(array), "BART", "complex64", {data.path(), header}};
}

std::unique_ptr<ArrayWriter> open_cfl_writer(const Path& path, const Layout& layout) {
  // Analyze and ENVI also use .hdr.
  const Path header = cfl_part(path, ".hdr");
  if (std::error_code unknown; exists(header, unknown) && !is_bart_header(header)) {
    throw bad_input(
        fmt::format("{}: its header would replace {}, which is not one of BART's; "
                    "remove that, or name another output",
                    path.string(), header.string()));
  }
  return std::make_unique<CflWriter>(path, layout);
}

}  // namespace triptych
