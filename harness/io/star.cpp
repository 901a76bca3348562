#include "harness/io/star.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "algorithms/text.hpp"
#include "harness/io/spider.hpp"
#include "harness/io/table_writer.hpp"

namespace triptych {
namespace {

constexpr std::array kColumns{"particle", "reference", "mirror", "angle",
                              "shift_x",  "shift_y",   "score"};

struct PoseRow {
  double particle, reference, mirror, angle, shift_x, shift_y, score;
};

// In ångströms. RELION too takes 1 where a file does not say.
double pixel_size(const ImageStack& images) {
  return images.layout.spacing.empty() ? 1 : images.layout.spacing.back();
}

std::string star_loop(const std::string& name, const std::vector<std::string>& labels) {
  std::string text = fmt::format("\n# version 30001\n\ndata_{}\n\nloop_\n", name);
  int number = 0;
  for (const std::string& label : labels) text += fmt::format("_rln{} #{}\n", label, ++number);
  return text;
}

// RELION opens no file without a microscope, and gives its own projections this one.
std::string star_optics(const ImageStack& images) {
  return "# The voltage and the aberration are placeholders.\n" +
         star_loop("optics", {"OpticsGroup", "OpticsGroupName", "Voltage", "SphericalAberration",
                              "ImagePixelSize", "ImageSize", "ImageDimensionality"}) +
         fmt::format("1 opticsGroup1 300.0 2.7 {:.6f} {} 2\n", pixel_size(images),
                     images.layout.extent().x);
}

std::string star_header(const ImageStack& images) {
  std::vector<std::string> labels{"OpticsGroup",  "ClassNumber",  "IsFlip",
                                  "AnglePsi",     "OriginX",      "OriginY",
                                  "OriginXAngst", "OriginYAngst", "AutopickFigureOfMerit"};
  if (!images.path.empty()) labels.emplace_back("ImageName");
  return star_optics(images) + star_loop("particles", labels);
}

// "000007@stack.mrcs"
std::string image_name(std::int64_t index, const std::string& stack) {
  if (stack.empty()) return "";
  const std::string name = fmt::format("{:06}@{}", index + 1, stack);
  return split_words(name).size() > 1 ? " \"" + name + '"' : " " + name;
}

// RELION counts from 1, shifts before it rotates, and turns the other way.
std::string star_row(const PoseRow& row, const ImageStack& images) {
  const double radians = row.angle * std::numbers::pi / 180;
  const double x = row.shift_x * std::cos(radians) - row.shift_y * std::sin(radians);
  const double y = row.shift_x * std::sin(radians) + row.shift_y * std::cos(radians);
  const double pixel = pixel_size(images);
  const std::array numbers{
      std::remainder(0 - row.angle, 360), x, y, x * pixel, y * pixel, row.score};
  return fmt::format("1 {:6} {} {:11.6f}{}", row.reference + 1, row.mirror, fmt::join(numbers, " "),
                     image_name(std::llround(row.particle), images.path));
}

bool suits_relion(const ImageStack& images) {
  const bool square = images.layout.extent().x == images.layout.extent().y;
  return square &&
         (images.path.empty() || images.path.ends_with(".mrcs") || is_named_spider(images.path));
}

}  // namespace

std::unique_ptr<ArrayWriter> open_star_writer(const Path& path,
                                              const std::vector<std::string>& columns,
                                              const ImageStack& images, const Warn& warn) {
  if (!std::ranges::equal(columns, kColumns))
    throw bad_input(path.string() + ": STAR is for alignments");
  if (!suits_relion(images)) {
    warn(path.string() + ": RELION takes only square particles, in a .mrcs or SPIDER stack");
  }
  const auto format = [=, warned = false](std::span<const float> cells) mutable {
    const PoseRow row{cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6]};
    if (row.mirror != 0 && !std::exchange(warned, true)) {
      warn(path.string() + ": RELION does not apply rlnIsFlip; for it, give --mirror false");
    }
    return star_row(row, images);
  };
  return open_row_writer(path, star_header(images), columns.size(), format);
}

}  // namespace triptych
