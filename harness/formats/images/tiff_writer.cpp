#include <algorithm>

#include "harness/formats/binary/samples.hpp"
#include "harness/formats/images/tiff.hpp"
#include "harness/formats/images/tiff_description.hpp"
#include "harness/formats/images/tiff_handle.hpp"

namespace triptych {
namespace {

// A classic TIFF ends at 4 GiB, with a few hundred bytes for each page.
const char* mode_for(const Layout& layout) {
  const Extent page{layout.extent().x, layout.extent().y};
  const std::int64_t overhead = layout.count() / page.count() * (512 + 8 * page.y);
  return layout.count() * saved_type(layout).bytes + overhead < 4096 * kMebibyte ? "w" : "w8";
}

class TiffWriter final : public ArrayWriter {
 public:
  TiffWriter(const Path& path, const Layout& layout, GreyScale grey)
      : file_(path),
        tiff_(path, file_.descriptor(), mode_for(layout)),
        layout_(layout),
        columns_(layout.extent().x),
        rows_(layout.extent().y),
        grey_(std::move(grey)),
        type_(grey_ ? SampleType{'u', 1} : saved_type(layout)) {
    file_.reserve_room(layout.count() * type_.bytes);
  }

  void append(std::span<const float> values) override {
    for (const float value : values) {
      row_.push_back(value);
      if (row_.size() == columns_) write_row();
    }
  }

  void finish() override { file_.commit(); }

 private:
  void start_page() {
    const auto set = [&](ttag_t tag, std::uint32_t value) {
      tiff_.require(TIFFSetField(tiff_.get(), tag, value) == 1);
    };
    set(TIFFTAG_IMAGEWIDTH, columns_);
    set(TIFFTAG_IMAGELENGTH, rows_);
    set(TIFFTAG_ROWSPERSTRIP, std::clamp<std::uint32_t>(kMebibyte / columns_, 1, rows_));
    set(TIFFTAG_SAMPLESPERPIXEL, 1);
    set(TIFFTAG_BITSPERSAMPLE, 8 * type_.bytes);
    const int integers = type_.kind == 'u' ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_INT;
    set(TIFFTAG_SAMPLEFORMAT, type_.kind == 'f' ? SAMPLEFORMAT_IEEEFP : integers);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    if (layout_.spacing.size() >= 2) set_spacing();
    is_first_page_ = false;
  }

  void set_spacing() {
    const auto set = [&](ttag_t tag, auto value) {
      tiff_.require(TIFFSetField(tiff_.get(), tag, value) == 1);
    };
    set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
    set(TIFFTAG_XRESOLUTION, kMillimetresPerCentimetre / layout_.spacing.rbegin()[0]);
    set(TIFFTAG_YRESOLUTION, kMillimetresPerCentimetre / layout_.spacing.rbegin()[1]);
    if (is_first_page_) set(TIFFTAG_IMAGEDESCRIPTION, describe_spacing_for_imagej(layout_).c_str());
  }

  void write_row() {
    if (rows_written_ == 0) start_page();
    if (grey_) std::ranges::transform(row_, row_.begin(), std::cref(grey_));
    std::vector<std::byte> samples = encode_samples(row_, type_);
    tiff_.require(TIFFWriteScanline(tiff_.get(), samples.data(), rows_written_, 0) == 1);
    row_.clear();
    rows_written_ = (rows_written_ + 1) % rows_;
    if (rows_written_ == 0) tiff_.require(TIFFWriteDirectory(tiff_.get()) == 1);
  }

  OutputFile file_;
  TiffHandle tiff_;
  Layout layout_;
  std::uint32_t columns_;
  std::uint32_t rows_;
  GreyScale grey_;
  SampleType type_;
  std::uint32_t rows_written_ = 0;  // of this page
  bool is_first_page_ = true;
  std::vector<float> row_;
};

}  // namespace

std::unique_ptr<ArrayWriter> open_tiff_writer(const Path& path, const Layout& layout,
                                              const GreyScale& grey) {
  return std::make_unique<TiffWriter>(path, layout, grey);
}

}  // namespace triptych
