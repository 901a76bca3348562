#include "harness/formats/microscopy/spider.hpp"

#include <fmt/core.h>

#include <cmath>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

// The header is all float32. These count from 1, as the format's manual does.
enum class Field : std::uint8_t {
  slices = 1,
  rows = 2,
  records = 3,  // of a row's length each
  form = 5,     // 1 for an image, 3 for a volume, and negative for a Fourier transform
  columns = 12,
  header_records = 13,
  scale = 21,
  header_bytes = 22,
  record_bytes = 23,
  stack = 24,  // positive for a stack, and negative for one with an index
  in_use = 25,
  last_number = 26,
  number = 27,
  pixel_size = 38,
};

constexpr std::int64_t kMinHeaderBytes = 1024;
constexpr std::int64_t kMaxCounted = 1 << 24;  // float32 is exact up to here

std::size_t offset_of(Field field) {
  return kFloatBytes * (static_cast<std::size_t>(field) - 1);
}

// The header is padded to whole records.
std::int64_t header_bytes_for(std::int64_t columns) {
  const std::int64_t record_bytes = columns * kFloatBytes;
  return ceil_div(kMinHeaderBytes, record_bytes) * record_bytes;
}

struct SpiderHeader {
  std::string bytes;
  bool big_endian = false;

  [[nodiscard]] double real(Field field) const {
    return field_at<float>(bytes, offset_of(field), big_endian);
  }

  // 0 for anything else than a whole number.
  [[nodiscard]] std::int64_t integer(Field field) const {
    const double value = real(field);
    const bool whole = std::abs(value) <= 4 * kMaxCounted && value == std::round(value);
    return whole ? std::llround(value) : 0;
  }

  [[nodiscard]] bool makes_sense() const {
    return integer(Field::columns) > 0 && integer(Field::rows) > 0 && integer(Field::slices) != 0 &&
           contains(std::array{1, 3, -11, -12, -21, -22}, integer(Field::form));
  }
};

// Nothing marks the byte order, but only one gives whole numbers.
std::optional<SpiderHeader> read_spider_header(InputFile& file) {
  if (file.bytes_left() < kMinHeaderBytes) return std::nullopt;
  SpiderHeader header{file.read_string(kMinHeaderBytes)};
  header.big_endian = !header.makes_sense();
  return header.makes_sense() ? std::optional(header) : std::nullopt;
}

Layout spider_layout(const SpiderHeader& header) {
  if (header.integer(Field::form) < 0) {
    throw bad_input("it holds a Fourier transform, and not real values");
  }
  if (header.integer(Field::stack) < 0) {
    throw bad_input("it is an indexed stack; copy it to a plain one with SPIDER's CP");
  }
  Layout layout{.shape = {header.integer(Field::rows), header.integer(Field::columns)},
                .is_stack = header.integer(Field::stack) > 0};
  if (header.integer(Field::form) == 3) {
    layout.shape.insert(layout.shape.begin(), std::abs(header.integer(Field::slices)));
  }
  if (layout.is_stack) {
    if (header.integer(Field::last_number) < 1) throw bad_input("its stack is empty");
    layout.shape.insert(layout.shape.begin(), header.integer(Field::last_number));
  }
  const double pixel = header.real(Field::pixel_size);
  if (std::isnormal(pixel) && pixel > 0) layout.spacing.assign(layout.shape.size(), pixel);
  static_cast<void>(layout.count());  // Throws if the count overflows.
  return layout;
}

// A stack has one header for the whole, and one before each item.
class SpiderWriter final : public ArrayWriter {
 public:
  SpiderWriter(const Path& path, Layout layout) : item_(std::move(layout)), file_(path) {
    const std::size_t axes = item_.shape.size();
    if (axes > 4 || std::ranges::max(item_.shape) > kMaxCounted) {
      throw bad_input(path.string() + ": SPIDER cannot hold shape " + format_shape(item_.shape));
    }
    if (axes == 4 || (axes == 3 && (item_.is_stack || extension_of(path) == ".stk"))) {
      stacked_ = item_.item_count();
      item_.shape.erase(item_.shape.begin());
    }
    const std::string first = header(0);
    const std::int64_t item_bytes = std::ssize(first) + item_.count() * kFloatBytes;
    file_.reserve_room(item_bytes * std::max<std::int64_t>(1, stacked_));
    file_.write(first);
  }

  void append(std::span<const float> values) override {
    const std::int64_t run = stacked_ > 0 ? item_.count() : std::ssize(values);
    for (; !values.empty(); values = values.subspan(run)) {
      if (stacked_ > 0) file_.write(header(++written_));
      file_.write(std::as_bytes(values.first(run)));
    }
  }

  void finish() override { file_.commit(); }

 private:
  // The header of item `number`, from 1, or the file's own header for 0.
  [[nodiscard]] std::string header(std::int64_t number) const {
    const Extent sides = item_.extent();
    std::string bytes(header_bytes_for(sides.x), '\0');
    const auto set = [&](Field field, auto value) {
      set_field(bytes, offset_of(field), static_cast<float>(value));
    };
    const std::int64_t records = std::ssize(bytes) / (sides.x * kFloatBytes);
    set(Field::columns, sides.x);
    set(Field::rows, sides.y);
    set(Field::slices, sides.z);
    set(Field::form, item_.shape.size() == 3 ? 3 : 1);
    set(Field::records, records + sides.y * sides.z);
    set(Field::header_records, records);
    set(Field::header_bytes, bytes.size());
    set(Field::record_bytes, sides.x * kFloatBytes);
    set(Field::scale, 1);
    set(Field::pixel_size, item_.pixel_size());
    if (number > 0) {
      set(Field::number, number);
      set(Field::in_use, 1);
    } else if (stacked_ > 0) {
      set(Field::stack, 2);
      set(Field::last_number, stacked_);
    }
    return bytes;
  }

  Layout item_;
  OutputFile file_;
  std::int64_t stacked_ = 0;
  std::int64_t written_ = 0;
};

}  // namespace

bool is_named_spider(const Path& path) {
  return contains(std::array{".spi", ".spider", ".stk", ".vol", ".xmp"}, extension_of(path));
}

bool looks_like_spider(const Path& path) {
  InputFile file(path);
  return read_spider_header(file).has_value();
}

RawArray locate_spider(const Path& path) {
  InputFile file(path);
  const std::int64_t file_bytes = file.bytes_left();
  const std::optional<SpiderHeader> header = read_spider_header(file);
  if (!header) throw bad_input(path.string() + ": not a SPIDER file: it has no such header");

  RawArray raw{.path = path,
               .format = "SPIDER",
               .type = {.big_endian = header->big_endian},
               .layout = within(path.string(), [&] { return spider_layout(*header); })};
  const std::int64_t header_bytes = header_bytes_for(raw.layout.shape.back());
  raw.gap = raw.layout.is_stack ? header_bytes : 0;
  raw.offset = header_bytes + raw.gap;
  raw.fit_to_file(file_bytes);
  return raw;
}

std::unique_ptr<ArrayWriter> open_spider_writer(const Path& path, const Layout& layout) {
  return std::make_unique<SpiderWriter>(path, layout);
}

}  // namespace triptych
