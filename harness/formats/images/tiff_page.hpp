// The values of the page that a TiffHandle is at.
#pragma once

#include <span>
#include <string>

#include "harness/formats/binary/samples.hpp"
#include "harness/formats/images/tiff_handle.hpp"

namespace triptych {

struct TiffPage {
  Extent size;
  SampleType type;
  int channels = 1;

  // "19x18 pixels of uint16"
  [[nodiscard]] std::string text() const;
};

// Throws `bad_input` for a kind of page that is not read.
TiffPage describe_page(const TiffHandle& tiff);
// Throws unless the file is long enough for `pages` pages like this one.
void require_may_hold(const TiffHandle& tiff, const TiffPage& page, std::int64_t pages);

// Both read as float, or as uint16 from a grey page of that type.

// Colours become grey, and the rows and columns are put in their usual order.
template <class Value>
void read_page(const TiffHandle& tiff, const TiffPage& page, std::span<Value> values);
// Reads a page that has no tags of its own, and whose values follow the current page's.
template <class Value>
void read_unlisted_page(const TiffHandle& tiff, TiffPage page, std::int64_t number,
                        std::span<Value> values);

struct Palette {
  std::vector<float> greys;  // for each index; empty if the page has no colour map
  bool has_colour = false;
};

Palette palette_of(const TiffHandle& tiff, const TiffPage& page);

}  // namespace triptych
