#include "algorithms/morphon/problem/pictures.hpp"

#include <numeric>

#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/problem/portable/resampling.hpp"

namespace triptych::morphon {
namespace {

using Values = std::vector<float>;

class FromField final : public Deriver {
 public:
  using Function = void (*)(const Task&, const FieldView&, const Inputs&, const Emit&);

  FromField(Task task, Inputs inputs, Function function)
      : task_(std::move(task)), inputs_(std::move(inputs)), function_(function) {}

  void take(std::span<const float> field, const Emit& emit) override {
    function_(task_, task_.view(field), inputs_, emit);
  }

 private:
  Task task_;
  Inputs inputs_;
  Function function_;
};

// Slice z, filled from `value(pixel)`.
template <class Function>
Values slice_of(const Extent& size, std::int64_t z, const Function& value) {
  const Extent plane{size.x, size.y};
  const std::int64_t first = z * plane.count();
  const Image<float> slice(plane,
                           [&](std::int64_t i) { return static_cast<float>(value(first + i)); });
  return {slice.values().begin(), slice.values().end()};
}

void emit_warped(const Task& task, const FieldView& field, const Inputs& inputs,
                 const Deriver::Emit& emit) {
  Values warped(field.size.count());
  warp(field, task.to_moving, inputs.values(kMoving).data(), warped);
  emit(warped);
}

Values to_unit_deviation(Values values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double scale = squares > 0 ? std::sqrt(count / squares) : 0;
  for (float& value : values) value = static_cast<float>(scale * (value - mean));
  return values;
}

// Grey where they agree, and black or white from one deviation apart.
Values difference(const Values& fixed, const Values& other) {
  Values panel = to_unit_deviation(other);
  std::ranges::transform(to_unit_deviation(fixed), panel, panel.begin(), [](float a, float b) {
    return std::clamp(0.5F + 0.5F * (a - b), 0.0F, 1.0F);
  });
  return panel;
}

Values grey_levels(Values values) {
  const auto range = std::ranges::minmax(values);
  for (float& value : values)
    value = range.max > range.min ? (value - range.min) / (range.max - range.min) : 0;
  return values;
}

Values bent_grid(const FieldView& field, std::int64_t z) {
  const Extent& size = field.size;
  const auto longest_side = static_cast<double>(std::max(size.x, size.y));
  const double pitch = std::max(8.0, std::round(longest_side / 24));
  const double half_width = std::max(0.8, longest_side / 512);
  const double longest =
      std::ranges::max(slice_of(size, z, [&](auto pixel) { return length(field[pixel]); }));
  return slice_of(size, z, [&](std::int64_t pixel) {
    const Vec3d to = field.target_of(pixel);
    const double off_line =
        std::min(std::abs(std::remainder(to.x, pitch)), std::abs(std::remainder(to.y, pitch)));
    const double ground = longest > 0 ? 0.6 * length(field[pixel]) / longest : 0;
    return std::max(ground, 1 - off_line / half_width * (1 - ground));
  });
}

void emit_overview(const Task& task, const FieldView& field, const Inputs& inputs,
                   const Deriver::Emit& emit) {
  const std::int64_t z = field.size.z / 2;
  const std::shared_ptr<const Pair> pair = task.pair(inputs);
  const float* const moving = pair->moving->values().data();
  const std::span<const float> whole_fixed = pair->fixed->values();
  const Values fixed = slice_of(field.size, z, [&](auto pixel) { return whole_fixed[pixel]; });
  emit(difference(fixed, slice_of(field.size, z, [&](auto pixel) { return moving[pixel]; })));
  emit(difference(fixed,
                  slice_of(field.size, z, [&](auto pixel) { return field.warp(moving, pixel); })));
  emit(grey_levels(slice_of(field.size, z, [&](auto pixel) { return field.warp(moving, pixel); })));
  emit(bent_grid(field, z));
}

}  // namespace

std::unique_ptr<Deriver> make_warped(const Task& task, const Inputs& inputs) {
  return std::make_unique<FromField>(task, inputs, emit_warped);
}

Layout overview_layout(const Task& task) {
  return {.shape = {4, task.layout.extent().y, task.layout.extent().x}, .is_stack = true};
}

std::unique_ptr<Deriver> make_overview(const Task& task, const Inputs& inputs) {
  return std::make_unique<FromField>(task, inputs, emit_overview);
}

}  // namespace triptych::morphon
