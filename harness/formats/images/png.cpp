#include "harness/formats/images/png.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <csetjmp>

#include "backends/support/parallel.hpp"
#include "harness/formats/binary/colour.hpp"
#include "harness/formats/binary/samples.hpp"

namespace triptych {
namespace {

// libpng's simple interface applies gamma, which would change levels that are measurements.
class Decoder final : public Interface {
 public:
  explicit Decoder(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail,
                                    [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {
    png_set_read_fn(png_, this, take);
    if (!decode()) {
      png_destroy_read_struct(&png_, &info_, nullptr);
      throw bad_input("it is no whole PNG file: " + fault_);
    }
  }
  ~Decoder() override { png_destroy_read_struct(&png_, &info_, nullptr); }

  [[nodiscard]] Extent size() const {
    return {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
  }
  [[nodiscard]] int bits() const { return png_get_bit_depth(png_, info_); }
  [[nodiscard]] int colours() const { return png_get_channels(png_, info_); }

  [[nodiscard]] int level(std::int64_t row, std::int64_t column, int colour) const {
    const png_byte* sample =
        png_get_rows(png_, info_)[row] + (column * colours() + colour) * bits() / 8;
    return bits() == 8 ? sample[0] : 256 * sample[0] + sample[1];
  }

 private:
  // libpng reports errors by a long jump, so nothing here has a destructor.
  bool decode() {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): it is how libpng reports errors.
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_read_png(png_, info_, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_STRIP_ALPHA, nullptr);
    return true;
  }

  static void fail(png_structp png, const char* message) {
    static_cast<Decoder*>(png_get_error_ptr(png))->fault_ = message;
    png_longjmp(png, 1);
  }

  static void take(png_structp png, png_bytep into, std::size_t count) {
    std::string_view& rest = static_cast<Decoder*>(png_get_io_ptr(png))->rest_;
    if (rest.size() < count) png_error(png, "it ends early");
    std::ranges::copy(rest.substr(0, count), into);
    rest.remove_prefix(count);
  }

  std::string_view rest_;
  std::string fault_;
  png_structp png_;
  png_infop info_;
};

// libpng allocates all the rows that the header claims, so check them first. The header, IHDR, is
// always the first chunk.
void require_may_hold_rows(const Path& path, std::string_view bytes) {
  if (bytes.size() < 25 || bytes.substr(12, 4) != "IHDR") return;
  const Layout pixels{.shape = {field_at<std::uint32_t>(bytes, 20, true),
                                field_at<std::uint32_t>(bytes, 16, true)}};
  const int bits = std::clamp<int>(static_cast<unsigned char>(bytes[24]), 1, 16);
  const SampleType type{.kind = 'u', .bytes = bits > 8 ? 2 : 1};
  require_may_hold(path, pixels, type, kMaxDeflation * 8 * type.bytes / bits);
}

Array levels_of(const Decoder& png) {
  const Extent size = png.size();
  const Layout grey{.shape = {size.y, size.x}};
  Array image(png.colours() == 1 ? grey : grey.with_vectors(png.colours(), Vectors::physical));
  auto next = image.values().begin();
  for (std::int64_t y = 0; y < size.y; ++y) {
    for (std::int64_t x = 0; x < size.x; ++x) {
      for (int colour = 0; colour < png.colours(); ++colour)
        *next++ = static_cast<float>(png.level(y, x, colour));
    }
  }
  return image;
}

Path numbered(const Path& path, std::int64_t image) {
  return Path(path).replace_filename(fmt::format("{}-{:04}.png", path.stem().string(), image));
}

// Buffers the encoded images until finish().
class PngWriter final : public ArrayWriter {
 public:
  PngWriter(const Path& path, const Layout& layout, GreyScale grey)
      : paths_(png_paths(path, layout)), images_(layout.extent()), grey_(std::move(grey)) {
    const OutputFile can_be_written(paths_.front());
    if (const Path next = numbered(path, images_.z); images_.z > 1 && exists(next)) {
      throw bad_input(
          next.string() +
          " would pass for the next of this sequence; remove the old one, or name another");
    }
  }

  void append(std::span<const float> values) override {
    for (const float value : values) {
      levels_.push_back(grey_(value));
      if (std::ssize(levels_) < images_.x * images_.y) continue;
      encoded_.push_back(encode_png(levels_, images_));
      levels_.clear();
    }
  }

  void finish() override {
    for (std::size_t image = 0; image < encoded_.size(); ++image)
      write_file(paths_[image], encoded_[image]);
  }

 private:
  std::vector<Path> paths_;
  Extent images_;
  GreyScale grey_;
  std::vector<std::uint8_t> levels_;
  std::vector<std::string> encoded_;
};

}  // namespace

ArrayFile read_png(const Path& path) {
  const std::string bytes = read_file(path);
  require_may_hold_rows(path, bytes);
  return within(path.string(), [&]() -> ArrayFile {
    const Decoder png(bytes);
    ArrayFile file{levels_of(png), "PNG", fmt::format("uint{}", png.bits()), {path}};
    return png.colours() == 1 ? std::move(file) : as_grey(std::move(file));
  });
}

SequenceFile locate_pngs(const std::vector<Path>& paths) {
  const auto describe = [](const ArrayFile& file) {
    const Extent size = file.array.layout().extent();
    return fmt::format("{}x{} pixels of {}", size.x, size.y, file.dtype);
  };
  const ArrayFile first = read_png(paths.front());
  const Extent size = first.array.layout().extent();
  const auto read = [=, expected = describe(first)](std::int64_t start, std::span<float> images) {
    for_each_in_parallel(std::ssize(images) / size.count(), [&](std::int64_t image) {
      const Path& path = paths.at(start + image);
      const ArrayFile file = read_png(path);
      if (describe(file) != expected) {
        throw bad_input(fmt::format("{}: it has {}, but {} has {}", path.string(), describe(file),
                                    paths.front().string(), expected));
      }
      std::ranges::copy(file.array.values(), images.begin() + image * size.count());
    });
  };
  const Layout layout{.shape = {std::ssize(paths), size.y, size.x}};
  return {{layout, read}, first.format, first.dtype, paths, first.warnings};
}

std::string encode_png(std::span<const std::uint8_t> grey, const Extent& size) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(size.x),
                  .height = static_cast<png_uint_32>(size.y),
                  .format = PNG_FORMAT_GRAY};
  png_alloc_size_t length = 2 * (grey.size() + size.y) + 1024;  // more than deflate ever needs
  std::string encoded(length, '\0');
  if (png_image_write_to_memory(&image, encoded.data(), &length, 0, grey.data(), 0, nullptr) == 0) {
    throw failure(std::string("libpng failed: ") + static_cast<const char*>(image.message));
  }
  return encoded.substr(0, length);
}

std::vector<Path> png_paths(const Path& path, const Layout& layout) {
  if (layout.extent().z == 1) return {path};
  std::vector<Path> paths;
  while (std::ssize(paths) < layout.extent().z) paths.push_back(numbered(path, std::ssize(paths)));
  return paths;
}

std::unique_ptr<ArrayWriter> open_png_writer(const Path& path, const Layout& layout,
                                             const GreyScale& grey) {
  return std::make_unique<PngWriter>(path, layout, grey);
}

}  // namespace triptych
