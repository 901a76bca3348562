#include "harness/formats/preview.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/formats/images/png.hpp"

namespace triptych {
namespace {

constexpr std::int64_t kMaxTiles = 16;
constexpr std::int64_t kLongestTileSide = 512;

// Columns, rows and images. Axes of length 1 do not count, so that a sinogram is one image.
Extent as_images(Layout layout) {
  std::erase(layout.shape, 1);
  const Extent sides = layout.extent();
  return {sides.x, sides.y, layout.count() / (sides.x * sides.y)};
}

// What is not finite comes out black.
std::vector<std::uint8_t> to_grey_levels(const std::vector<float>& values) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  std::vector<std::uint8_t> grey(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i]) || high <= low) continue;
    grey[i] = static_cast<std::uint8_t>(std::lround(255 * (values[i] - low) / (high - low)));
  }
  return grey;
}

class PreviewWriter final : public ArrayWriter {
 public:
  PreviewWriter(const Path& path, const Layout& layout)
      : file_(path),
        images_(as_images(layout)),
        shrink_(ceil_div(std::max(images_.x, images_.y), kLongestTileSide)),
        tile_{ceil_div(images_.x, shrink_), ceil_div(images_.y, shrink_)},
        tiles_(std::min(images_.z, kMaxTiles)),
        tiles_per_row_(std::llround(std::ceil(std::sqrt(tiles_)))),
        sheet_{tiles_per_row_ * tile_.x, ceil_div(tiles_, tiles_per_row_) * tile_.y},
        sums_(sheet_.count()),
        counts_(sheet_.count()) {}

  void append(std::span<const float> values) override {
    const std::int64_t image_size = images_.x * images_.y;
    for (std::int64_t tile = 0; tile < tiles_; ++tile) {
      const std::int64_t start = tile * images_.z / tiles_ * image_size;
      const std::int64_t end = std::min(start + image_size, received_ + std::ssize(values));
      for (std::int64_t at = std::max(start, received_); at < end; ++at) {
        add(tile, at - start, values[at - received_]);
      }
    }
    received_ += std::ssize(values);
  }

  void finish() override {
    std::vector<float> means(sums_.size());
    std::ranges::transform(sums_, counts_, means.begin(), std::divides{});
    file_.write(encode_png(to_grey_levels(means), sheet_));
    file_.commit();
  }

 private:
  void add(std::int64_t tile, std::int64_t pixel, float value) {
    const std::int64_t x = tile % tiles_per_row_ * tile_.x + pixel % images_.x / shrink_;
    const std::int64_t y = tile / tiles_per_row_ * tile_.y + pixel / images_.x / shrink_;
    sums_[y * sheet_.x + x] += value;
    ++counts_[y * sheet_.x + x];
  }

  OutputFile file_;
  Extent images_;
  std::int64_t shrink_;
  Extent tile_;
  std::int64_t tiles_;
  std::int64_t tiles_per_row_;
  Extent sheet_;
  std::vector<float> sums_;
  std::vector<float> counts_;
  std::int64_t received_ = 0;
};

}  // namespace

std::unique_ptr<ArrayWriter> open_preview_writer(const Path& path, const Layout& layout) {
  return std::make_unique<PreviewWriter>(path, layout);
}

}  // namespace triptych
