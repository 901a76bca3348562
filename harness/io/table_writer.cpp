#include "harness/io/table_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "algorithms/text.hpp"

namespace triptych {
namespace {

class TextWriter final : public ArrayWriter {
 public:
  using Format = std::function<std::string(std::span<const float> row)>;

  TextWriter(const Path& path, const std::string& header, std::size_t columns, Format format)
      : file_(path), columns_(columns), format_(std::move(format)) {
    file_.write(header);
  }

  void append(std::span<const float> values) override {
    for (; !values.empty(); values = values.subspan(columns_)) {
      file_.write(format_(values.first(columns_)) + '\n');
    }
  }
  void finish() override { file_.commit(); }

 private:
  OutputFile file_;
  std::size_t columns_;
  Format format_;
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
std::string star_row(const std::function<double(const char*)>& cell, const ImageStack& images) {
  const double radians = cell("angle") * std::numbers::pi / 180;
  const double x = cell("shift_x") * std::cos(radians) - cell("shift_y") * std::sin(radians);
  const double y = cell("shift_x") * std::sin(radians) + cell("shift_y") * std::cos(radians);
  const double pixel = pixel_size(images);
  const std::array numbers{
      std::remainder(0 - cell("angle"), 360), x, y, x * pixel, y * pixel, cell("score")};
  return fmt::format("1 {:6} {} {:11.6f}{}", cell("reference") + 1, cell("mirror"),
                     fmt::join(numbers, " "),
                     image_name(std::llround(cell("particle")), images.path));
}

}  // namespace

std::unique_ptr<ArrayWriter> open_csv_writer(const Path& path,
                                             const std::vector<std::string>& columns) {
  return std::make_unique<TextWriter>(
      path, join(columns, ",") + '\n', columns.size(),
      [](std::span<const float> row) { return fmt::format("{}", fmt::join(row, ",")); });
}

std::unique_ptr<ArrayWriter> open_star_writer(const Path& path,
                                              const std::vector<std::string>& columns,
                                              const ImageStack& images,
                                              const std::function<void(const std::string&)>& warn) {
  for (const char* name :
       {"particle", "reference", "mirror", "angle", "shift_x", "shift_y", "score"}) {
    if (!contains(columns, name)) throw bad_input(path.string() + ": STAR is for alignments");
  }
  const auto format = [=, warned = false](std::span<const float> row) mutable {
    const auto cell = [&](const char* name) {
      return row[std::ranges::find(columns, name) - columns.begin()];
    };
    if (cell("mirror") != 0 && !std::exchange(warned, true)) {
      warn(path.string() +
           ": RELION's programs do not apply rlnIsFlip; for them, give --mirror false");
    }
    return star_row(cell, images);
  };
  return std::make_unique<TextWriter>(path, star_header(images), columns.size(), format);
}

}  // namespace triptych
