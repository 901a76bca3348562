#include <limits>

#include "harness/formats/microscopy/mrc.hpp"
#include "harness/formats/value_summary.hpp"

namespace triptych {
namespace {

class MrcWriter final : public ArrayWriter {
 public:
  MrcWriter(const Path& path, Layout layout) : layout_(std::move(layout)), file_(path) {
    layout_.is_stack = layout_.is_stack || extension_of(path) == ".mrcs";
    constexpr std::int64_t kLongest = std::numeric_limits<std::int32_t>::max();
    if (layout_.shape.size() > 4 || !sides().fits_in({kLongest, kLongest, kLongest})) {
      throw bad_input(path.string() + ": MRC cannot hold shape " + format_shape(layout_.shape));
    }
    file_.reserve_room(mrc::kHeaderBytes + layout_.count() * kFloatBytes);
    file_.write(std::string(mrc::kHeaderBytes, '\0'));
  }

  void append(std::span<const float> values) override {
    summary_.add(values);
    file_.write(std::as_bytes(values));
  }

  void finish() override {
    file_.rewrite_start(header());
    file_.commit();
  }

 private:
  // Columns, rows and sections.
  [[nodiscard]] Extent sides() const {
    const Extent extent = layout_.extent();
    return {extent.x, extent.y, layout_.count() / (extent.x * extent.y)};
  }

  [[nodiscard]] int space_group() const {
    if (layout_.shape.size() == 4) return mrc::kStackOfVolumes;
    return layout_.shape.size() == 3 && !layout_.is_stack ? 1 : 0;
  }

  // The spacing along `axis`, where 0 is x, or 0 if unknown. An image's depth is its pixel size.
  [[nodiscard]] double spacing(std::size_t axis) const {
    const std::vector<double>& known = layout_.spacing;
    if (known.empty()) return 0;
    return axis < known.size() ? known[known.size() - 1 - axis] : known.back();
  }

  void describe_axis(std::string& header, int axis, std::int64_t side, std::int64_t cell) const {
    const double length = spacing(axis) * static_cast<double>(cell);
    set_field<std::int32_t>(header, mrc::kSides + 4 * axis, side);
    set_field<std::int32_t>(header, mrc::kSampling + 4 * axis, cell);
    set_field<float>(header, mrc::kCell + 4 * axis, length);
    set_field<float>(header, mrc::kAngles + 4 * axis, 90);
    set_field<std::int32_t>(header, mrc::kAxes + 4 * axis, axis + 1);
  }

  [[nodiscard]] std::string header() const {
    std::string header(mrc::kHeaderBytes, '\0');
    describe_axis(header, 0, sides().x, sides().x);
    describe_axis(header, 1, sides().y, sides().y);
    describe_axis(header, 2, sides().z, space_group() == 0 ? 1 : layout_.extent().z);
    set_field<std::int32_t>(header, mrc::kMode, 2);
    set_field<std::int32_t>(header, mrc::kSpaceGroup, space_group());
    set_field<std::int32_t>(header, mrc::kVersion, 20141);
    set_field<float>(header, mrc::kMin, summary_.min());
    set_field<float>(header, mrc::kMax, summary_.max());
    set_field<float>(header, mrc::kMean, summary_.mean());
    set_field<float>(header, mrc::kDeviation, summary_.deviation());
    header.replace(mrc::kMark, 4, "MAP ");
    header.replace(mrc::kMachineStamp, 2, "DD");  // little-endian
    return header;
  }

  Layout layout_;
  OutputFile file_;
  ValueSummary summary_;
};

}  // namespace

std::unique_ptr<ArrayWriter> open_mrc_writer(const Path& path, const Layout& layout) {
  return std::make_unique<MrcWriter>(path, layout);
}

}  // namespace triptych
