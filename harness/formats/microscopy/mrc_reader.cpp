#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>

#include "backends/support/text.hpp"
#include "harness/formats/binary/axis_order.hpp"
#include "harness/formats/binary/zlib_stream.hpp"
#include "harness/formats/microscopy/mrc.hpp"

namespace triptych {
namespace {

using Triple = std::array<std::int64_t, 3>;

class MrcHeader {
 public:
  // Machine stamps cannot be trusted, so the byte order is the one in which the header makes sense.
  explicit MrcHeader(std::string bytes) : bytes_(std::move(bytes)) {
    const std::int64_t as_little = small_field_bits();
    big_endian_ = true;
    big_endian_ = small_field_bits() < as_little;
  }

  [[nodiscard]] std::int64_t integer(std::size_t field) const {
    return field_at<std::int32_t>(bytes_, field, big_endian_);
  }
  [[nodiscard]] Triple triple(std::size_t field) const {
    return {integer(field), integer(field + 4), integer(field + 8)};
  }
  [[nodiscard]] double real(std::size_t field) const {
    return field_at<float>(bytes_, field, big_endian_);
  }
  [[nodiscard]] bool big_endian() const { return big_endian_; }

 private:
  // The total bit width of some small fields, which is much larger in the wrong byte order.
  [[nodiscard]] std::int64_t small_field_bits() const {
    std::int64_t bits = 0;
    for (const std::size_t field :
         {mrc::kSides, mrc::kSides + 4, mrc::kSides + 8, mrc::kMode, mrc::kAxes}) {
      bits += std::bit_width(static_cast<std::uint32_t>(integer(field)));
    }
    return bits;
  }

  std::string bytes_;
  bool big_endian_ = false;
};

// IMOD flags whether its bytes are signed. Other programs' bytes always are.
bool has_unsigned_bytes(const MrcHeader& header) {
  constexpr std::int64_t kImod = 1146047817;
  return header.integer(mrc::kImodStamp) == kImod && (header.integer(mrc::kImodFlags) & 1) == 0;
}

SampleType type_of(const MrcHeader& header) {
  const std::map<std::int64_t, SampleType> types{{0, {has_unsigned_bytes(header) ? 'u' : 'i', 1}},
                                                 {1, {'i', 2}},
                                                 {2, {'f', 4}},
                                                 {6, {'u', 2}},
                                                 {12, {'f', 2}}};
  const std::int64_t mode = header.integer(mrc::kMode);
  if (mode == 3 || mode == 4) throw bad_input("it holds a Fourier transform, and not real values");
  if (!types.contains(mode)) {
    throw bad_input(fmt::format("its mode is {}; MRC is read in modes 0, 1, 2, 6 and 12", mode));
  }
  return {types.at(mode).kind, types.at(mode).bytes, header.big_endian()};
}

// The axes of the columns, rows and sections, where 0 is x. Some programs leave them unset.
Triple axes_of(const MrcHeader& header) {
  constexpr Triple kUsual{0, 1, 2};
  Triple axes = header.triple(mrc::kAxes);
  for (std::int64_t& axis : axes) --axis;
  return std::ranges::is_permutation(axes, kUsual) ? axes : kUsual;
}

// For z, y and x. A flat file's depth may be unset.
std::vector<double> spacing_of(const MrcHeader& header) {
  std::vector<double> spacing;
  for (const std::size_t axis : {0, 1, 2}) {
    const auto voxels = static_cast<double>(header.triple(mrc::kSampling).at(axis));
    const double step = header.real(mrc::kCell + 4 * axis) / voxels;
    const bool known = std::isfinite(step) && step > 0;
    if (!known && axis < 2) return {};
    spacing.insert(spacing.begin(), known ? step : spacing.front());
  }
  return spacing;
}

Layout mrc_layout(const MrcHeader& header) {
  const Triple sides = header.triple(mrc::kSides);
  if (std::ranges::min(sides) < 1 || header.integer(mrc::kExtraBytes) < 0) {
    throw bad_input("not an MRC file: its header describes no array");
  }
  const std::int64_t group = header.integer(mrc::kSpaceGroup);
  const std::int64_t depth = header.triple(mrc::kSampling).back();
  // RELION gives its maps a stack's space group, but a map's cell spans all its sections.
  const bool is_stack = group == 0 && depth != sides.back();
  Layout layout{.shape = {0, 0, 0}, .spacing = spacing_of(header), .is_stack = is_stack};
  for (const std::size_t i : {0, 1, 2}) layout.shape[2 - axes_of(header).at(i)] = sides.at(i);

  if (group >= mrc::kStackOfVolumes && depth > 0 && layout.shape[0] % depth == 0) {
    layout.shape = {layout.shape[0] / depth, depth, layout.shape[1], layout.shape[2]};
    if (!layout.spacing.empty()) layout.spacing.insert(layout.spacing.begin(), 1);
  } else if (group == 0 && layout.shape[0] == 1) {
    layout.shape.erase(layout.shape.begin());
    if (!layout.spacing.empty()) layout.spacing.erase(layout.spacing.begin());
  }
  return layout;
}

// Its layout is the one that the values have once their axes are in order.
RawArray describe(const Path& path, const MrcHeader& header) {
  return within(path.string(), [&] {
    RawArray raw{.path = path, .format = "MRC", .layout = mrc_layout(header)};
    if (extension_of(path) == ".mrcs") raw.layout.is_stack = true;
    raw.type = type_of(header);
    raw.offset = mrc::kHeaderBytes + header.integer(mrc::kExtraBytes);
    static_cast<void>(raw.layout.count());  // Throws if the count overflows.
    return raw;
  });
}

MrcHeader read_mrc_header(InputFile& file) {
  if (file.bytes_left() < mrc::kHeaderBytes) {
    throw bad_input(file.path().string() + ": not an MRC file: it is shorter than the header");
  }
  return MrcHeader(file.read_string(mrc::kHeaderBytes));
}

RawArray describe_checked(InputFile& file, const MrcHeader& header) {
  RawArray raw = describe(file.path(), header);
  raw.fit_to_file(mrc::kHeaderBytes + file.bytes_left());
  return raw;
}

void put_axes_in_order(Array& array, const MrcHeader& header) {
  const Triple axes = axes_of(header);
  if (std::ranges::is_sorted(axes)) return;
  const Extent extent = array.layout().extent();
  std::vector<int> ranks(3);  // of z, y and x
  for (const int rank : {0, 1, 2}) ranks.at(2 - axes.at(rank)) = rank;
  const Array stored(array.layout(), array.values());
  for_each_stored({extent.z, extent.y, extent.x}, ranks, [&](std::int64_t to, std::int64_t from) {
    array.values()[to] = stored.values()[from];
  });
}

ArrayFile read_packed(InputFile& file) {
  Inflater inflater(file);
  std::string bytes(mrc::kHeaderBytes, '\0');
  inflater.read(std::as_writable_bytes(std::span(bytes)));
  const MrcHeader header(bytes);
  const RawArray raw = describe(file.path(), header);
  require_may_hold(file.path(), raw.layout, raw.type, kMaxDeflation);
  for (std::int64_t left = raw.offset - mrc::kHeaderBytes; left > 0; left -= mrc::kHeaderBytes) {
    inflater.read(
        std::as_writable_bytes(std::span(bytes).first(std::min(left, mrc::kHeaderBytes))));
  }
  Array array = read_samples(std::bind_front(&Inflater::read, &inflater), raw.type, raw.layout);
  inflater.finish();
  put_axes_in_order(array, header);
  return {std::move(array), raw.format, raw.type.name(), {file.path()}, {}};
}

}  // namespace

bool is_named_mrc(const Path& path) {
  return contains(std::array{".mrc", ".mrcs", ".map", ".ccp4", ".st", ".ali", ".rec"},
                  extension_of(path));
}

bool is_named_packed_mrc(const Path& path) {
  return extension_of(path) == ".gz" && is_named_mrc(path.stem());
}

bool looks_like_mrc(const Path& path) {
  InputFile file(path);
  if (file.bytes_left() < mrc::kHeaderBytes) return false;
  const std::string header = file.read_string(mrc::kHeaderBytes);
  return header.substr(mrc::kMark, 4) == "MAP " && contains(header, '\0');
}

ArrayFile read_mrc(const Path& path) {
  InputFile file(path);
  if (is_named_packed_mrc(path)) return read_packed(file);
  const MrcHeader header = read_mrc_header(file);
  ArrayFile whole = describe_checked(file, header).read_whole();
  put_axes_in_order(whole.array, header);
  return whole;
}

std::optional<RawArray> locate_mrc(const Path& path) {
  if (is_named_packed_mrc(path)) return std::nullopt;
  InputFile file(path);
  const MrcHeader header = read_mrc_header(file);
  if (!std::ranges::is_sorted(axes_of(header))) return std::nullopt;
  return describe_checked(file, header);
}

}  // namespace triptych
