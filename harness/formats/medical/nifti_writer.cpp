#include <nifti2_io.h>

#include <algorithm>
#include <limits>

#include "backends/support/host_memory.hpp"
#include "harness/formats/binary/zlib_stream.hpp"
#include "harness/formats/medical/nifti.hpp"

namespace triptych {
namespace {

constexpr std::size_t kAfterHeader = 4;  // bytes of 0, which say that no extension follows

// Stores the placement as both a matrix (sform) and a quaternion (qform).
void place(const Layout& image, nifti_1_header& header) {
  const std::array columns{image.step_along(0), image.step_along(1), image.step_along(2),
                           image.placement.value_or(Placement{}).origin};
  mat44 matrix{};
  for (int i = 0; i < 4; ++i) {
    const Vec3f column = turned_about_z(columns.at(i)).as<float>();
    header.srow_x[i] = matrix.m[0][i] = column.x;
    header.srow_y[i] = matrix.m[1][i] = column.y;
    header.srow_z[i] = matrix.m[2][i] = column.z;
  }
  nifti_mat44_to_quatern(matrix, &header.quatern_b, &header.quatern_c, &header.quatern_d,
                         &header.qoffset_x, &header.qoffset_y, &header.qoffset_z, &header.pixdim[1],
                         &header.pixdim[2], &header.pixdim[3], &header.pixdim[0]);
  header.qform_code = header.sform_code = NIFTI_XFORM_SCANNER_ANAT;
  header.xyzt_units = NIFTI_UNITS_MM;
}

nifti_1_header nifti_header(const Layout& layout) {
  const Layout image = layout.without_vectors();
  if (image.shape.size() > 4 || std::ranges::max(image.shape) > std::numeric_limits<short>::max()) {
    throw bad_input("NIfTI cannot hold shape " + format_shape(layout.shape));
  }
  nifti_1_header header{.sizeof_hdr = sizeof(nifti_1_header),
                        .datatype = DT_FLOAT32,
                        .bitpix = 32,
                        .vox_offset = sizeof(nifti_1_header) + kAfterHeader,
                        .scl_slope = 1,
                        .magic = "n+1"};
  std::ranges::fill(header.dim, 1);
  std::ranges::fill(header.pixdim, 1);
  header.dim[0] = static_cast<short>(image.shape.size());
  std::ranges::reverse_copy(image.shape, &header.dim[1]);
  if (layout.vectors != Vectors::none) {
    header.dim[0] = 5;
    header.dim[5] = static_cast<short>(layout.shape.back());
    header.intent_code = NIFTI_INTENT_VECTOR;  // ITK reads these in its own axes.
  }
  place(image, header);
  return header;
}

// Vectors are buffered until finish(), since the file stores one whole component after the other.
class NiftiWriter final : public ArrayWriter {
 public:
  NiftiWriter(const Path& path, const Layout& layout) : file_(path) {
    const nifti_1_header header = within(path.string(), [&] { return nifti_header(layout); });
    if (extension_of(path) == ".gz") {
      deflater_.emplace(file_, Deflater::Wrapping::gzip);
    } else {
      file_.reserve_room(layout.count() * kFloatBytes);
    }
    if (layout.vectors != Vectors::none) {
      require_host_memory(layout.count() * kFloatBytes, path.string());
      components_.resize(layout.shape.back());
    }
    write(std::as_bytes(std::span(&header, 1)));
    write(std::array<std::byte, kAfterHeader>{});
  }

  void append(std::span<const float> values) override {
    if (components_.empty()) {
      write(std::as_bytes(values));
      return;
    }
    for (std::size_t i = 0; i < values.size(); ++i)
      components_[i % components_.size()].push_back(values[i]);
  }

  void finish() override {
    for (const std::vector<float>& component : components_)
      write(std::as_bytes(std::span(component)));
    if (deflater_) deflater_->finish();
    file_.commit();
  }

 private:
  void write(std::span<const std::byte> bytes) {
    if (deflater_) {
      deflater_->write(bytes);
    } else {
      file_.write(bytes);
    }
  }

  OutputFile file_;
  std::optional<Deflater> deflater_;
  std::vector<std::vector<float>> components_;
};

}  // namespace

std::unique_ptr<ArrayWriter> open_nifti_writer(const Path& path, const Layout& layout) {
  return std::make_unique<NiftiWriter>(path, layout);
}

}  // namespace triptych
