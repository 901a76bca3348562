#include <fmt/core.h>
#include <nifti2_io.h>

#include <cmath>
#include <cstring>
#include <map>

#include "harness/formats/binary/colour.hpp"
#include "harness/formats/binary/samples.hpp"
#include "harness/formats/binary/zlib_stream.hpp"
#include "harness/formats/medical/nifti.hpp"
#include "harness/formats/medical/nifti_geometry.hpp"

namespace triptych {
namespace {

using Image = Owner<nifti_image*, nifti_image_free>;

// The bytes of a file, whether it is compressed or not.
class Contents {
 public:
  explicit Contents(const Path& path) : file_(path) {
    const bool packed = file_.bytes_left() >= 2 && InputFile(path).read_string(2) == "\x1f\x8b";
    if (packed) inflater_.emplace(file_);
  }

  void read(std::span<std::byte> bytes) {
    if (inflater_) {
      inflater_->read(bytes);
    } else {
      file_.read(bytes);
    }
    position_ += std::ssize(bytes);
  }

  void skip_to(std::int64_t position) {
    std::vector<std::byte> skipped;
    while (position_ < position) {
      skipped.resize(std::min(position - position_, kMebibyte));
      read(skipped);
    }
  }

  [[nodiscard]] double max_compression_ratio() const { return inflater_ ? kMaxDeflation : 1; }

  void finish() {
    if (inflater_) inflater_->finish();
  }

 private:
  InputFile file_;
  std::optional<Inflater> inflater_;
  std::int64_t position_ = 0;
};

// Null unless the header, whose first field has been read, is one of that version.
template <class Header>
nifti_image* convert(Contents& contents, std::int32_t first_field, std::string_view magic,
                     nifti_image* (*to_image)(Header, const char*)) {
  Header header{.sizeof_hdr = first_field};
  contents.read(std::as_writable_bytes(std::span(&header, 1)).subspan(sizeof(first_field)));
  const bool marked = std::memcmp(std::data(header.magic), magic.data(), magic.size()) == 0;
  // The library does not check NIfTI-2's count of axes, and would write out of bounds.
  auto axes = std::bit_cast<std::array<unsigned char, sizeof(header.dim[0])>>(header.dim[0]);
  if (first_field != sizeof(Header)) std::ranges::reverse(axes);
  const auto count = std::bit_cast<std::remove_extent_t<decltype(header.dim)>>(axes);
  return marked && count >= 1 && count <= 7 ? to_image(header, nullptr) : nullptr;
}

Image read_nifti_header(Contents& contents, const Path& path) {
  std::int32_t length = 0;
  contents.read(std::as_writable_bytes(std::span(&length, 1)));
  const auto is = [&](std::uint32_t bytes) {
    return length == static_cast<std::int32_t>(bytes) || __builtin_bswap32(length) == bytes;
  };
  nifti_set_debug_level(0);
  Image image;
  if (is(sizeof(nifti_1_header)))
    image = Image(convert(contents, length, "n+1", nifti_convert_n1hdr2nim));
  if (is(sizeof(nifti_2_header)))
    image = Image(convert(contents, length, "n+2", nifti_convert_n2hdr2nim));
  if (image.get() == nullptr)
    throw bad_input(path.string() + ": not a NIfTI image: it has no such header");
  return image;
}

int colours_of(const nifti_image& image) {
  if (image.datatype == DT_RGB24) return 3;
  return image.datatype == DT_RGBA32 ? 4 : 1;
}

SampleType type_of(const nifti_image& image) {
  const std::map<int, char> kinds{{DT_INT8, 'i'},   {DT_INT16, 'i'},   {DT_INT32, 'i'},
                                  {DT_INT64, 'i'},  {DT_UINT8, 'u'},   {DT_UINT16, 'u'},
                                  {DT_UINT32, 'u'}, {DT_UINT64, 'u'},  {DT_RGB24, 'u'},
                                  {DT_RGBA32, 'u'}, {DT_FLOAT32, 'f'}, {DT_FLOAT64, 'f'}};
  if (!kinds.contains(image.datatype)) {
    throw bad_input(fmt::format("its values are {}, and not integers or floats of up to 64 bits",
                                nifti_datatype_string(image.datatype)));
  }
  return {kinds.at(image.datatype), image.nbyper / colours_of(image),
          image.byteorder != nifti_short_order()};
}

// The fifth axis holds a vector's components.
std::int64_t components_of(const nifti_image& image) {
  return image.ndim >= 5 ? image.dim[5] : 1;
}

// Beyond z, axes of length 1 are left out, and so is the z of a flat image of vectors.
Layout nifti_layout(const nifti_image& image, const NiftiGeometry& geometry) {
  std::int64_t axes = std::min<std::int64_t>(image.ndim, 4);
  if (axes == 4 && image.dim[4] == 1) --axes;
  if (axes == 3 && image.dim[3] == 1 && components_of(image) == 2) --axes;
  Layout layout{.placement = geometry.placement};
  for (std::int64_t axis = axes; axis > 0; --axis) {
    const double step = axis <= 3 ? geometry.spacing.at(axis - 1) : std::abs(image.pixdim[axis]);
    layout.shape.push_back(image.dim[axis]);
    layout.spacing.push_back(std::isnormal(step) ? step : 1);
  }
  const std::int64_t channels = components_of(image) * colours_of(image);
  if (axes < 1 || channels > 4 ||
      checked_product(layout.count(), components_of(image)) != image.nvox) {
    throw bad_input("its axes are not those of an image, a sequence or a field of vectors");
  }
  return channels == 1 ? layout : layout.with_vectors(channels, Vectors::physical);
}

// The file stores one whole component after the other. Only displacement vectors use NIfTI's axes,
// so only their x and y are negated.
void interleave(Array& array, const nifti_image& image) {
  const std::int64_t components = components_of(image);
  if (components == 1) return;
  const Array planes(array.layout(), array.values());
  const std::int64_t pixels = array.layout().count() / components;
  for (std::int64_t component = 0; component < components; ++component) {
    const float sign = image.intent_code == NIFTI_INTENT_DISPVECT && component < 2 ? -1 : 1;
    for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
      array.values()[pixel * components + component] =
          sign * planes.values()[component * pixels + pixel];
    }
  }
}

void rescale(ArrayFile& file, const nifti_image& image) {
  if (image.scl_slope == 0) return;
  const Rescaling rescaling{image.scl_slope, image.scl_inter};
  rescaling.apply(file.array.values());
  file.is_rescaled = rescaling.changes_values();
}

}  // namespace

bool is_nifti(const Path& path) {
  return extension_of(extension_of(path) == ".gz" ? path.stem() : path) == ".nii";
}

ArrayFile read_nifti(const Path& path) {
  Contents contents(path);
  const Image header = read_nifti_header(contents, path);
  const nifti_image& image = *header.get();
  const SampleType type = within(path.string(), [&] { return type_of(image); });
  const NiftiGeometry geometry = within(path.string(), [&] { return nifti_geometry(image); });
  const Layout layout = within(path.string(), [&] { return nifti_layout(image, geometry); });
  // Four bytes follow the header, which some writers do not count.
  contents.skip_to(std::max<std::int64_t>(image.iname_offset, sizeof(nifti_1_header) + 4));
  require_may_hold(path, layout, type, contents.max_compression_ratio());
  ArrayFile file{read_samples(std::bind_front(&Contents::read, &contents), type, layout),
                 "NIfTI",
                 type.name(),
                 {path},
                 geometry.warnings};
  contents.finish();
  if (colours_of(image) == 1) rescale(file, image);
  interleave(file.array, image);
  return is_colour(layout, type) ? as_grey(std::move(file)) : std::move(file);
}

}  // namespace triptych
