#include "harness/formats/vector_writers.hpp"

#include <cmath>
#include <numeric>

namespace triptych {
namespace {

class VectorWriter final : public ArrayWriter {
 public:
  // Appends what a vector becomes.
  using Change = std::function<void(std::span<const float> vector, std::vector<float>& changed)>;

  VectorWriter(const Layout& layout, Change change, std::unique_ptr<ArrayWriter> next)
      : item_size_(layout.item_size()),
        components_(layout.shape.back()),
        change_(std::move(change)),
        next_(std::move(next)) {}

  void append(std::span<const float> values) override {
    std::vector<float> changed;
    for (; !values.empty(); values = values.subspan(item_size_)) {
      changed.clear();
      for (std::int64_t first = 0; first < item_size_; first += components_)
        change_(values.subspan(first, components_), changed);
      next_->append(changed);
    }
  }

  void finish() override { next_->finish(); }

 private:
  std::int64_t item_size_;
  std::int64_t components_;
  Change change_;
  std::unique_ptr<ArrayWriter> next_;
};

}  // namespace

std::unique_ptr<ArrayWriter> in_physical_units(const Layout& layout,
                                               std::unique_ptr<ArrayWriter> next) {
  if (layout.vectors != Vectors::in_pixels) return next;
  const auto change = [units = Units(layout)](std::span<const float> vector,
                                              std::vector<float>& changed) {
    const Vec3d physical =
        units.to_physical({vector[0], vector[1], vector.size() > 2 ? vector[2] : 0});
    for (int axis = 0; axis < std::ssize(vector); ++axis)
      changed.push_back(static_cast<float>(physical[axis]));
  };
  return std::make_unique<VectorWriter>(layout, change, std::move(next));
}

std::unique_ptr<ArrayWriter> as_lengths(const Layout& layout, std::unique_ptr<ArrayWriter> next) {
  const auto change = [](std::span<const float> vector, std::vector<float>& changed) {
    changed.push_back(
        std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0F)));
  };
  return std::make_unique<VectorWriter>(layout, change, std::move(next));
}

}  // namespace triptych
