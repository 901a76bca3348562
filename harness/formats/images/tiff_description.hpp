// What ImageJ, OME and tifffile say of a file in its first page's ImageDescription.
#pragma once

#include <string>

#include "harness/formats/binary/samples.hpp"

namespace triptych {

// TIFF has no millimetres.
inline constexpr double kMillimetresPerCentimetre = 10;

struct TiffDescription {
  bool is_from_imagej = false;
  std::int64_t imagej_images = 0;  // ImageJ lists only the first page of a large stack.
  Rescaling calibration;
};

// `page` is [row][column][channel]. Throws `bad_input` unless the pages are one plain stack, since
// any other would be silently misread.
TiffDescription parse_tiff_description(const std::string& text, const Layout& page);

// An ImageDescription from which ImageJ reads the spacing of a stack.
std::string describe_spacing_for_imagej(const Layout& layout);

}  // namespace triptych
