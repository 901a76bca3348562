#include <fmt/format.h>

#include <optional>

#include "harness/formats/binary/zlib_stream.hpp"
#include "harness/formats/medical/metaimage.hpp"
#include "harness/formats/medical/metaimage_header.hpp"

namespace triptych {
namespace {

// In two or three dimensions.
std::string describe(const Placement& in_space, int dimensions) {
  const Placement placement = in_space.within(dimensions);
  std::vector<double> matrix;
  std::vector<double> origin;
  for (int axis = 0; axis < dimensions; ++axis) {
    for (int part = 0; part < dimensions; ++part) matrix.push_back(placement.axes.at(axis)[part]);
    origin.push_back(placement.origin[axis]);
  }
  return fmt::format("TransformMatrix = {}\nOffset = {}\n", fmt::join(matrix, " "),
                     fmt::join(origin, " "));
}

bool header_names(const Path& header, const Path& data) {
  try {
    InputFile file(header);
    const std::vector<Path> named = read_metaimage_header(file).data_files;
    return named.size() == 1 && follow_links(named.front()) == follow_links(data);
  } catch (const Error&) {
    return false;
  }
}

// The user named only the header, so an existing data file is replaced only if it belongs to it.
void require_own_data_file(const Path& header, const Path& data) {
  if (header_names(header, data)) return;
  if (std::error_code unknown; exists(data, unknown)) {
    throw bad_input(
        fmt::format("{}: its values would replace {}, which does not belong to it; "
                    "remove that, or name another output",
                    header.string(), data.string()));
  }
  if (follow_links(header).parent_path() != follow_links(data).parent_path()) {
    throw bad_input(header.string() +
                    ": it links to another folder, away from its values; name the file there");
  }
}

class MetaImageWriter final : public ArrayWriter {
 public:
  MetaImageWriter(const Path& path, Layout layout, Compression compression)
      : layout_(std::move(layout)), file_(path) {
    if (const Path data_path = companion_of(path, compression); data_path != path) {
      require_own_data_file(path, data_path);
      data_name_ = data_path.filename().string();
      data_file_.emplace(data_path);
    }
    if (compression == Compression::zlib) {
      deflater_.emplace(data());
    } else {
      data().reserve_room(layout_.count() * kFloatBytes);
    }
    file_.write(header(0));
  }

  void append(std::span<const float> values) override {
    if (deflater_) {
      deflater_->write(std::as_bytes(values));
    } else {
      data().write(std::as_bytes(values));
    }
  }

  void finish() override {
    if (deflater_) file_.rewrite_start(header(deflater_->finish()));
    file_.flush();
    if (data_file_) data_file_->commit();
    file_.commit();
  }

 private:
  OutputFile& data() { return data_file_ ? *data_file_ : file_; }

  // Its length does not depend on `compressed_bytes`, which is known only at the end.
  [[nodiscard]] std::string header(std::int64_t compressed_bytes) const {
    const Layout image = layout_.without_vectors();
    std::string text = fmt::format("ObjectType = Image\nNDims = {}\n", image.shape.size());
    text += "BinaryData = True\nBinaryDataByteOrderMSB = False\n";
    text += fmt::format("CompressedData = {}\n", deflater_ ? "True" : "False");
    if (deflater_) text += fmt::format("CompressedDataSize = {:>16}\n", compressed_bytes);
    if (image.placement) text += describe(*image.placement, static_cast<int>(image.shape.size()));
    if (const auto& spacing = image.spacing; !spacing.empty()) {
      text += fmt::format("ElementSpacing = {:.12g}\n",
                          fmt::join(spacing.rbegin(), spacing.rend(), " "));
    }
    const auto& shape = image.shape;
    text += fmt::format("DimSize = {}\n", fmt::join(shape.rbegin(), shape.rend(), " "));
    if (layout_.vectors != Vectors::none) {
      text += fmt::format("ElementNumberOfChannels = {}\n", layout_.shape.back());
    }
    return text + fmt::format("ElementType = MET_FLOAT\nElementDataFile = {}\n", data_name_);
  }

  Layout layout_;
  OutputFile file_;
  std::string data_name_ = "LOCAL";
  std::optional<OutputFile> data_file_;
  std::optional<Deflater> deflater_;
};

}  // namespace

std::unique_ptr<ArrayWriter> open_metaimage_writer(const Path& path, const Layout& layout,
                                                   Compression compression) {
  return std::make_unique<MetaImageWriter>(path, layout, compression);
}

}  // namespace triptych
