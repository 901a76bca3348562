// The images that a RELION STAR file lists, which lie in other files.
#pragma once

#include "harness/formats/array_file.hpp"
#include "harness/formats/microscopy/star_file.hpp"

namespace triptych {

inline constexpr const char* kImageNameLabel = "_rlnImageName";

// "000007@stack.mrcs", or the name of a file with one image.
struct ImageName {
  std::int64_t index = 0;  // from 0
  std::string stack;

  // Throws `bad_input`.
  static ImageName parse(const std::string& text);
  [[nodiscard]] std::string text() const;
};

// The files that a stack's name in that STAR file may mean. RELION starts from the project's
// folder, which is the current one, or the STAR file's own, or one above that.
std::vector<Path> find_stacks(const std::string& stack, const Path& star);

struct ImageList {
  StarTable images;
  std::string name_label;         // of the column that names them
  std::vector<StarTable> others;  // such as data_optics

  // Null in a file from before RELION 3.1.
  [[nodiscard]] const StarTable* optics() const;
  // In ångströms, or 0 where the file does not say. Throws `bad_input` if the images differ in it.
  [[nodiscard]] double pixel_size() const;
};

// These throw `bad_input`.
ImageList read_image_list(const Path& path);
SequenceFile locate_star_images(const Path& path);
// Reads whichever of `columns` the file has, from each image's row or its optics group. The
// columns' names omit the label's leading _.
NumberTable read_star_columns(const Path& path, const std::vector<ColumnSpec>& columns);

}  // namespace triptych
