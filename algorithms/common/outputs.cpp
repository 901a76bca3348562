#include "algorithms/common/outputs.hpp"

#include <algorithm>

namespace triptych {
namespace {

class ViewSink final : public Sink {
 public:
  ViewSink(ArrayView<float> target, std::size_t item_size, std::size_t batch_size)
      : target_(target), item_size_(item_size), batch_size_(batch_size) {}

  void fill(const Writer& write) override {
    for (std::size_t offset = 0; offset < target_.size(); offset += batch_size_) {
      write(static_cast<std::int64_t>(offset / item_size_), batch_at(offset));
    }
  }

  void fill_in_any_batches(const Writer& write) override { write(0, target_); }

  void fill_while(const std::function<bool(std::span<float>)>& write) override {
    std::size_t offset = 0;
    while (offset < target_.size() && write(batch_at(offset))) offset += batch_size_;
  }

 private:
  [[nodiscard]] ArrayView<float> batch_at(std::size_t offset) const {
    return target_.subspan(offset, std::min(batch_size_, target_.size() - offset));
  }

  ArrayView<float> target_;
  std::size_t item_size_;
  std::size_t batch_size_;
};

}  // namespace

void Sink::fill_exactly(std::span<const double> values) {
  fill([&](std::int64_t /*first_item*/, std::span<float> batch) {
    std::ranges::copy(values.first(batch.size()), batch.begin());
    values = values.subspan(batch.size());
  });
}

std::unique_ptr<Sink> make_view_sink(ArrayView<float> target, const Layout& output,
                                     const Layout& batch) {
  if (std::ssize(target) != output.count()) {
    throw bad_input(std::to_string(target.size()) + " values are not an output of shape " +
                    format_shape(output.shape));
  }
  return std::make_unique<ViewSink>(target, output.item_size(), batch.count());
}

Layout batch_of(Layout output, const Device& device, std::int64_t max_bytes) {
  constexpr std::int64_t kMaxItems = 16384;  // Every GPU has textures and grids of that many rows.
  if (output.shape.empty()) return output;
  const std::int64_t bytes = std::min(max_bytes, device.memory_limit() / 4);
  const std::int64_t fitting = std::min(bytes / kFloatBytes / output.item_size(), kMaxItems);
  output.shape.front() = std::clamp<std::int64_t>(fitting, 1, output.item_count());
  return output;
}

}  // namespace triptych
