#include "algorithms/morphon/problem/quality.hpp"

#include <fmt/core.h>

#include "algorithms/morphon/problem/correlation.hpp"
#include "algorithms/morphon/problem/portable/edges.hpp"
#include "algorithms/morphon/problem/synthetic.hpp"

namespace triptych::morphon {
namespace {

constexpr std::int64_t kMaxPixelsScored = 1 << 18;
// Images that match have up to 0.5 % of their edges opposed, even under much noise. T1 and proton
// density have 2 % or more.
constexpr double kMaxOpposed = 0.012;
// Real pairs that match have up to 2 % of their structure unmatched, and a lesion adds a few.
constexpr double kMaxUnmatched = 0.04;

// In a slab of few slices, a low overlap means that the field has run off its end, unless the rough
// alignment found a pose.
double min_overlap_of(const Task& task) {
  const Extent& size = task.options.size;
  const bool is_slab = size.z > 1 && std::min({size.x, size.y, size.z}) < 8;
  return is_slab && !task.pose ? 0.6 : 0.2;
}

std::string fault_of(const EdgeMatch& edges, double min_overlap) {
  if (edges.opposed > kMaxOpposed) {
    return fmt::format(
        "under the best field, {:.1f} % of the images' edges still run opposite ways. They have "
        "unlike contrasts or modalities, which the Morphon cannot register, or lie too far apart. "
        "`unlike` saves the field regardless",
        100 * edges.opposed);
  }
  if (edges.unmatched > kMaxUnmatched) {
    return fmt::format(
        "under the best field, {:.1f} % of the images' structure still does not match. They are "
        "moved or deformed beyond the Morphon's reach, are mirrored, or show different things. "
        "`unlike` saves the field regardless",
        100 * edges.unmatched);
  }
  if (edges.overlap < min_overlap) {
    return fmt::format(
        "under the best field, only {:.0f} % of the images overlap. They lie too far apart, or "
        "have too few slices for the shift across them. `unlike` saves the field regardless",
        100 * edges.overlap);
  }
  return "";
}

std::vector<std::int64_t> pixels_to_score(const Task& task) {
  const Extent size = task.layout.extent();
  const std::int64_t border = task.options.dimensions() == 3 ? 6 : 16;
  const Extent margin{std::min(border, size.x / 4), std::min(border, size.y / 4),
                      std::min(border, size.z / 4)};
  const Extent inner{size.x - 2 * margin.x, size.y - 2 * margin.y, size.z - 2 * margin.z};
  std::vector<std::int64_t> pixels;
  // An odd stride does not keep to the same columns of the usual sizes.
  const std::int64_t stride = ceil_div(inner.count(), kMaxPixelsScored) | 1;
  for (std::int64_t i = 0; i < inner.count(); i += stride) {
    const auto [x, y, z] = place_of(i, inner).as<std::int64_t>();
    pixels.push_back(((z + margin.z) * size.y + y + margin.y) * size.x + x + margin.x);
  }
  return pixels;
}

// By central differences, and by one-sided ones at the ends.
Vec3d slope(const FieldView& field, std::int64_t pixel, std::int64_t place, std::int64_t side,
            std::int64_t stride) {
  const int back = place > 0 ? 1 : 0;
  const int on = place < side - 1 ? 1 : 0;
  return 1.0 / std::max(1, back + on) * (field[pixel + on * stride] - field[pixel - back * stride]);
}

}  // namespace

double folded_share(const FieldView& field) {
  const Extent& size = field.size;
  std::int64_t folded = 0;
#pragma omp parallel for reduction(+ : folded)
  for (std::int64_t row = 0; row < size.y * size.z; ++row) {
    for (std::int64_t column = 0; column < size.x; ++column) {
      const std::int64_t pixel = row * size.x + column;
      const Vec3d x = kAxes[0] + slope(field, pixel, column, size.x, 1);
      const Vec3d y = kAxes[1] + slope(field, pixel, row % size.y, size.y, size.x);
      const Vec3d z = kAxes[2] + slope(field, pixel, row / size.y, size.z, size.x * size.y);
      if (dot(x, cross(y, z)) <= 0) ++folded;
    }
  }
  return static_cast<double>(folded) / static_cast<double>(size.count());
}

std::string why_unmatched(const Task& task, ArrayView<const float> field) {
  if (task.synthetic || (task.settings.has("unlike") && task.settings.is_on("unlike"))) return "";
  Storage<float> scratch;
  const FieldView beside_pair = task.view(in_memory(task.files->memory(), field, scratch));
  return fault_of(compare_edges(*task.files, beside_pair), min_overlap_of(task));
}

Scorer::Scorer(const Task& task, const Inputs& inputs)
    : pair_(task.pair(inputs)), pixels_(pixels_to_score(task)) {
  const Extent& size = task.options.size;
  const auto is_masked = [&](std::int64_t pixel) { return pair_->masks->values()[pixel] == 0; };
  if (pair_->masks != nullptr && !std::ranges::all_of(pixels_, is_masked))
    std::erase_if(pixels_, is_masked);
  if (task.synthetic) {
    const Warp warp(task);
    for (const std::int64_t pixel : pixels_) truths_.push_back(warp(place_of(pixel, size)));
  } else if (inputs.arrays.contains(kTruth)) {
    const Array& file = *inputs.arrays.at(kTruth);
    const FieldView truth = task.view(file.values());
    const Units units(file.layout());
    const bool physical = file.layout().vectors == Vectors::physical;
    for (const std::int64_t pixel : pixels_) {
      truths_.push_back(physical ? units.to_pixels(truth[pixel]) : truth[pixel]);
    }
  }
}

Assessment Scorer::assess(const FieldView& field) const {
  Assessment assessment{.quality = {{kFolded, folded_share(field)}}};
  for (std::size_t i = 0; i < truths_.size(); ++i) {
    assessment.quality[kEndpointError] +=
        length(field[pixels_[i]] - truths_[i]) / static_cast<double>(truths_.size());
  }
  const float* const moving = pair_->moving->values().data();
  const double after = correlation([&](std::int64_t pixel) { return field.warp(moving, pixel); });
  if (std::isfinite(after)) assessment.quality[kCorrelation] = after;
  return assessment;
}

// NaN where either is constant.
double Scorer::correlation(const std::function<double(std::int64_t)>& other) const {
  const std::span<const float> fixed = pair_->fixed->values();
  const double first_fixed = fixed[pixels_.front()];
  const double first_other = other(pixels_.front());
  Correlation both;
  for (const std::int64_t pixel : pixels_)
    both.add(fixed[pixel] - first_fixed, other(pixel) - first_other);
  return both.value();
}

}  // namespace triptych::morphon
