#include "harness/formats/microscopy/star_images.hpp"

#include <fmt/core.h>

#include <charconv>
#include <set>

#include "backends/support/text.hpp"
#include "harness/formats/microscopy/mrc.hpp"

namespace triptych {
namespace {

constexpr const char* kOpticsGroupLabel = "_rlnOpticsGroup";

double pixel_size_in(const StarTable& table, std::size_t row) {
  constexpr double kAngstromsPerMicron = 1e4;
  if (table.has("_rlnImagePixelSize")) return table.number(row, "_rlnImagePixelSize");
  if (!table.has("_rlnDetectorPixelSize") || !table.has("_rlnMagnification")) return 0;
  return kAngstromsPerMicron * table.number(row, "_rlnDetectorPixelSize") /
         table.number(row, "_rlnMagnification");
}

std::size_t optics_row_of(const StarTable& images, std::size_t row, const StarTable& optics) {
  if (optics.rows() == 1) return 0;
  const double group = images.number(row, kOpticsGroupLabel);
  for (std::size_t i = 0; i < optics.rows(); ++i) {
    if (optics.number(i, kOpticsGroupLabel) == group) return i;
  }
  throw bad_input(
      fmt::format("row {} is in optics group {}, which data_optics lacks", row + 1, group));
}

Path find_unique_stack(const std::string& stack, const Path& star) {
  const std::vector<Path> found = find_stacks(stack, star);
  if (found.empty()) {
    throw bad_input(fmt::format(
        "it names {}, which is not in the current folder, nor in this file's or one above it",
        stack));
  }
  if (found.size() > 1) {
    throw bad_input(fmt::format("it names {}, which may be {} or {}; rename the one not meant",
                                stack, found[0].string(), found[1].string()));
  }
  return found.front();
}

// A file that can only be read whole, as one of a single image, is read anew each time.
SequenceFile open_listed_stack(const Path& path) {
  if (is_star(path)) throw bad_input(path.string() + " is no stack of images");
  if (const std::optional<SequenceFile> file = locate_images(path)) return *file;
  const ArrayFile file = read_array(path);
  Layout layout = file.array.layout();
  if (layout.shape.size() != 2) {
    throw bad_input(path.string() + ": its images cannot be read one by one; save it as .mrcs");
  }
  layout.shape.insert(layout.shape.begin(), 1);
  const auto read = [path](std::int64_t /*first*/, std::span<float> image) {
    std::ranges::copy(read_array(path).array.values(), image.begin());
  };
  return {{layout, read}, file.format, file.dtype, file.data_paths, file.warnings};
}

// Images from any number of stacks, in any order.
class ListedImages {
 public:
  void add(const std::string& text, const Path& star) {
    const ImageName name = ImageName::parse(text);
    const auto [known, is_new] = by_name_.emplace(name.stack, stacks_.size());
    if (is_new) stacks_.push_back(open_listed_stack(find_unique_stack(name.stack, star)));
    const Layout& layout = stacks_[known->second].sequence.layout;
    if (name.index >= layout.item_count()) {
      throw bad_input(fmt::format("it names {}, and that file has {}", text,
                                  counted(layout.item_count(), "image")));
    }
    if (!contains(text, '@') && layout.item_count() > 1) {
      throw bad_input(text + " is a volume or a stack; name an image as 1@stack.mrcs");
    }
    if (size_of(layout) != size_of(first().sequence.layout)) {
      throw bad_input(fmt::format("{} is of {}, and the first image of {}", text, size_of(layout),
                                  size_of(first().sequence.layout)));
    }
    places_.push_back({known->second, name.index});
  }

  void read(std::int64_t first_image, std::span<float> images) const {
    const std::int64_t pixels = first().sequence.layout.item_size();
    for (std::int64_t i = 0; i < std::ssize(images) / pixels; ++i) {
      const Place& place = places_.at(first_image + i);
      stacks_[place.stack].sequence.read(place.index, images.subspan(i * pixels, pixels));
    }
  }

  [[nodiscard]] const SequenceFile& first() const { return stacks_.front(); }
  [[nodiscard]] const std::vector<SequenceFile>& stacks() const { return stacks_; }

 private:
  struct Place {
    std::size_t stack;
    std::int64_t index;
  };

  static std::string size_of(const Layout& layout) {
    return fmt::format("{}x{}", layout.extent().x, layout.extent().y);
  }

  std::map<std::string, std::size_t> by_name_;
  std::vector<SequenceFile> stacks_;
  std::vector<Place> places_;
};

// The STAR file's pixel size overrides the stack's, as it does for RELION.
SequenceFile locate_listed(const ImageList& list, const Path& path) {
  const auto images = std::make_shared<ListedImages>();
  for (std::size_t row = 0; row < list.images.rows(); ++row) {
    images->add(list.images.text(row, list.name_label), path);
  }
  const Layout& first = images->first().sequence.layout;
  const auto count = static_cast<std::int64_t>(list.images.rows());
  Layout layout{.shape = {count, first.extent().y, first.extent().x}, .is_stack = true};
  const double stated = list.pixel_size();
  const double pixel = stated > 0 ? stated : first.pixel_size();
  if (pixel > 0) layout.spacing.assign(3, pixel);

  SequenceFile file{.sequence = {layout, std::bind_front(&ListedImages::read, images)},
                    .format = "STAR, of " + counted(images->stacks().size(), "file"),
                    .dtype = images->first().dtype,
                    .data_paths = {path}};
  for (const SequenceFile& stack : images->stacks()) {
    std::ranges::copy(stack.data_paths, std::back_inserter(file.data_paths));
    for (const std::string& warning : stack.warnings) add_once(file.warnings, warning);
  }
  return file;
}

// From the image's own row, or else from that of its optics group.
double number_of(const ImageList& list, std::size_t row, const std::string& label) {
  if (list.images.has(label)) return list.images.number(row, label);
  return list.optics()->number(optics_row_of(list.images, row, *list.optics()), label);
}

}  // namespace

// RELION takes a file for a stack if ":mrcs" follows its name.
ImageName ImageName::parse(const std::string& text) {
  const std::string name = text.ends_with(":mrcs") ? text.substr(0, text.rfind(':')) : text;
  const std::size_t at = name.find('@');
  if (at == std::string::npos) return {0, name};
  std::int64_t number = 0;
  const char* end = std::from_chars(name.data(), name.data() + at, number).ptr;
  if (end != name.data() + at || number < 1) {
    throw bad_input(fmt::format("'{}' names no image; the first is 1@stack.mrcs", text));
  }
  return {number - 1, name.substr(at + 1)};
}

std::string ImageName::text() const {
  const bool needs_format = is_named_mrc(stack) && !stack.ends_with(".mrcs");
  return fmt::format("{:06}@{}{}", index + 1, stack, needs_format ? ":mrcs" : "");
}

std::vector<Path> find_stacks(const std::string& stack, const Path& star) {
  std::vector<Path> found;
  const auto try_path = [&](const Path& path) {
    std::error_code unknown;
    const auto is_same = [&](const Path& other) { return equivalent(path, other, unknown); };
    if (is_regular_file(path, unknown) && std::ranges::none_of(found, is_same))
      found.push_back(path);
  };
  try_path(stack);
  Path folder = absolute(star).lexically_normal();
  while (folder.has_relative_path()) {
    folder = folder.parent_path();
    try_path(folder / stack);
    if (std::error_code unknown; exists(folder / stack, unknown)) break;
  }
  return found;
}

const StarTable* ImageList::optics() const {
  const auto table = std::ranges::find(others, "optics",
                                       [](const StarTable& other) { return to_lower(other.name); });
  return table == others.end() ? nullptr : &*table;
}

double ImageList::pixel_size() const {
  const StarTable* groups = optics();
  std::set<double> sizes;
  for (std::size_t row = 0; row < images.rows(); ++row) {
    sizes.insert(groups == nullptr ? pixel_size_in(images, row)
                                   : pixel_size_in(*groups, optics_row_of(images, row, *groups)));
  }
  const double smallest = *sizes.begin();
  const double largest = *sizes.rbegin();
  if (smallest < 0 || !std::isfinite(largest)) throw bad_input("its pixel size must be above 0");
  if (largest <= 1.01 * smallest) return smallest;
  throw bad_input(
      fmt::format("its pixels measure from {:g} to {:g} Å; give each size a file of its own",
                  smallest, largest));
}

// Class averages are listed as references.
ImageList read_image_list(const Path& path) {
  std::vector<StarTable> tables = read_star_tables(path);
  for (const char* label : {kImageNameLabel, "_rlnReferenceImage"}) {
    const auto lists_images = [&](const StarTable& table) { return table.has(label); };
    if (std::ranges::count_if(tables, lists_images) > 1) {
      throw bad_input(
          fmt::format("{}: several of its tables have {}; join them", path.string(), label));
    }
    const auto table = std::ranges::find_if(tables, lists_images);
    if (table == tables.end() || table->rows() == 0) continue;
    StarTable images = std::move(*table);
    tables.erase(table);
    return {std::move(images), label, std::move(tables)};
  }
  throw bad_input(path.string() + ": it lists no images under " + kImageNameLabel);
}

SequenceFile locate_star_images(const Path& path) {
  const ImageList list = read_image_list(path);
  return within(path.string(), [&] { return locate_listed(list, path); });
}

NumberTable read_star_columns(const Path& path, const std::vector<ColumnSpec>& columns) {
  const ImageList list = read_image_list(path);
  NumberTable table;
  for (const ColumnSpec& column : columns) {
    const std::string label = "_" + column.names.front();
    const bool in_optics = list.optics() != nullptr && list.optics()->has(label);
    if (list.images.has(label) || in_optics) table.names.push_back(column.names.front());
  }
  table.shape = {static_cast<std::int64_t>(list.images.rows()), std::ssize(table.names)};
  within(path.string(), [&] {
    for (std::size_t row = 0; row < list.images.rows(); ++row) {
      for (const std::string& name : table.names)
        table.values.push_back(number_of(list, row, "_" + name));
    }
  });
  return table;
}

}  // namespace triptych
