#include "harness/formats/comparison_picture.hpp"

#include <algorithm>
#include <cmath>

#include "harness/formats/images/png.hpp"

namespace triptych {
namespace {

constexpr std::int64_t kPanelSide = 384;
constexpr std::int64_t kPanelGap = 8;

// A list of values is wrapped into rows.
Extent panel_image_of(const Layout& layout) {
  const Extent extent = layout.extent();
  if (extent.y > 1) return {extent.x, extent.y};
  const auto columns = static_cast<std::int64_t>(std::ceil(std::sqrt(extent.x)));
  return {columns, ceil_div(extent.x, columns)};
}

std::uint8_t grey_within(float value, float low, float high) {
  if (!std::isfinite(value)) return 255;
  return high > low ? std::lround(255 * std::clamp((value - low) / (high - low), 0.0F, 1.0F)) : 0;
}

// Where an image shrinks, a pixel shows the brightest that it covers, so no lone fault is lost.
void draw_panel(std::span<const std::uint8_t> greys, const Extent& image, const Extent& panel,
                std::span<std::uint8_t> corner, std::int64_t pitch) {
  const auto covered = [](std::int64_t pixel, std::int64_t image_side, std::int64_t panel_side) {
    const std::int64_t first = pixel * image_side / panel_side;
    return std::pair(first, std::max(first + 1, (pixel + 1) * image_side / panel_side));
  };
  for (std::int64_t pixel = 0; pixel < panel.count(); ++pixel) {
    const auto [left, right] = covered(pixel % panel.x, image.x, panel.x);
    const auto [top, bottom] = covered(pixel / panel.x, image.y, panel.y);
    std::uint8_t brightest = 0;
    for (std::int64_t row = top; row < bottom; ++row) {
      brightest =
          std::max(brightest, std::ranges::max(greys.subspan(row * image.x + left, right - left)));
    }
    corner[pixel / panel.x * pitch + pixel % panel.x] = brightest;
  }
}

}  // namespace

std::string draw_comparison(const Layout& layout, std::span<const float> result,
                            std::span<const float> right) {
  std::vector<float> differences(result.size());
  std::ranges::transform(result, right, differences.begin(), [](float a, float b) {
    return std::isnan(a - b) ? INFINITY : std::abs(a - b);
  });
  const std::int64_t pixels = layout.extent().x * layout.extent().y;
  const std::int64_t first =
      (std::ranges::max_element(differences) - differences.begin()) / pixels * pixels;
  const auto [low, high] = std::ranges::minmax(right.subspan(first, pixels));
  const float largest =
      std::ranges::max(differences, {}, [](float each) { return std::isfinite(each) ? each : 0; });

  const Extent image = panel_image_of(layout);
  const std::int64_t longer = std::max(image.x, image.y);
  const Extent panel{ceil_div(image.x * kPanelSide, longer),
                     ceil_div(image.y * kPanelSide, longer)};
  const Extent picture{3 * panel.x + 2 * kPanelGap, panel.y};
  std::vector<std::uint8_t> canvas(picture.count(), 128);
  const auto draw = [&](std::int64_t place, std::span<const float> values, float black,
                        float white) {
    std::vector<std::uint8_t> greys(image.count());
    std::ranges::transform(values.subspan(first, pixels), greys.begin(),
                           [&](float value) { return grey_within(value, black, white); });
    draw_panel(greys, image, panel, std::span(canvas).subspan(place * (panel.x + kPanelGap)),
               picture.x);
  };
  draw(0, result, low, high);
  draw(1, right, low, high);
  draw(2, differences, 0, largest);
  return encode_png(canvas, picture);
}

}  // namespace triptych
