#include "algorithms/morphon/problem/portable/edges.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "algorithms/common/median.hpp"
#include "backends/support/portable.hpp"

namespace triptych::morphon {
namespace {

constexpr std::int64_t kShortSide = 8;
constexpr double kKnown = 0.99;

// The means over blocks of two pixels along each side that is not short.
template <class Pixels>
Image<Vec3d> block_means(Memory memory, const Extent& size, Pixels pixels) {
  const auto ratio = [](std::int64_t side) { return side < kShortSide ? 1 : 2; };
  const Vec3<int> block{ratio(size.x), ratio(size.y), ratio(size.z)};
  const Extent blocks{ceil_div(size.x, block.x), ceil_div(size.y, block.y),
                      ceil_div(size.z, block.z)};
  const Vec3d sides = block.as<double>();
  const Vec3d middle = 0.5 * (sides - Vec3d{1, 1, 1});
  const auto mean_of = [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) {
    return interpolate(size, sides * place_of(i, blocks) + middle, pixels);
  };
  return {blocks, tabulate<Vec3d>(memory, blocks.count(), mean_of)};
}

Image<Vec3d> halved(const Image<Vec3d>& means) {
  return block_means(means.memory(), means.size(), means.view());
}

bool is_volume(const Extent& size) {
  return std::min({size.x, size.y, size.z}) >= kShortSide;
}

// The fixed image as x, the warped image as y, and the product of their masks as z.
struct Overlay {
  FieldView field;
  GridMap same_grid;
  const float* fixed;
  const float* moving;
  const float* fixed_mask;  // null if there are no masks
  const float* moving_mask;

  TRIPTYCH_HOST_DEVICE Vec3d operator[](std::int64_t pixel) const {
    const Vec3d target = field.target_of(pixel);
    double known = same_grid.covers(target) ? 1 : 0;
    if (fixed_mask != nullptr)
      known *= fixed_mask[pixel] * interpolate(field.size, target, moving_mask);
    return {fixed[pixel], interpolate(field.size, target, moving), known};
  }
};

// Means of the overlay. Blocks of 8 voxels or 16 pixels suppress the noise.
Image<Vec3d> smoothed_pair(const Pair& pair, const FieldView& field) {
  const Overlay overlay{.field = field,
                        .same_grid = {.size = field.size},
                        .fixed = pair.fixed->view().data(),
                        .moving = pair.moving->view().data(),
                        .fixed_mask = pair.fixed_mask().data(),
                        .moving_mask = pair.moving_mask().data()};
  const Image<Vec3d> means = block_means(pair.memory(), field.size, overlay);
  return is_volume(field.size) ? means : halved(means);
}

struct Gradients {
  Vec3d fixed;
  Vec3d warped;
  bool are_known = false;
};

// They are unknown, and 0, beside a mask or where the field leaves the image. Along an axis of few
// slices that would leave too little to judge, so there the differences may be one-sided.
TRIPTYCH_HOST_DEVICE Gradients gradients_at(const ImageView<Vec3d>& means, std::int64_t block) {
  const Vec3d place = place_of(block, means.size);
  Gradients gradients{.are_known = true};
  for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
    const bool is_short = dot(axis, last_place(means.size)) + 1 < kShortSide;
    const auto neighbour = [&](double step) {
      const Vec3d& next = means.pixel(place + step * axis);
      return next.z < kKnown && is_short ? means[block] : next;
    };
    const Vec3d ahead = neighbour(1);
    const Vec3d behind = neighbour(-1);
    if (ahead.z < kKnown || behind.z < kKnown) return {};
    gradients.fixed = gradients.fixed + (ahead.x - behind.x) * axis;
    gradients.warped = gradients.warped + (ahead.y - behind.y) * axis;
  }
  return gradients;
}

double opposed_share(const Image<Vec3d>& means) {
  const ImageView<Vec3d> blocks = means.view();
  // The weight of every edge as x, and that of an opposed one as y too.
  const auto weigh_edge = [=] TRIPTYCH_HOST_DEVICE(std::int64_t block) {
    const Gradients edge = gradients_at(blocks, block);
    const double strength = length(edge.fixed) * length(edge.warped);
    if (strength == 0) return Vec3d{};
    const double cosine = dot(edge.fixed, edge.warped) / strength;
    // Edges that cross, as those of noise do, say nothing of the contrast.
    const double weight = strength * (cosine * cosine) * (cosine * cosine);
    return Vec3d{weight, cosine < 0 ? weight : 0};
  };
  const auto weights = sum_over<Vec3d>(means.memory(), means.size().count(), weigh_edge);
  return weights.x > 0 ? weights.y / weights.x : 0;
}

// Around each block that has gradients f and w, the sums of f · f, w · w and f · w over 5 blocks a
// side, as x, y and z.
std::vector<Vec3d> window_products(const Image<Vec3d>& means) {
  const Extent& size = means.size();
  Image<Vec3d> sums(size, [&](std::int64_t block) {
    const auto [fixed, warped, are_known] = gradients_at(means.view(), block);
    return Vec3d{dot(fixed, fixed), dot(warped, warped), dot(fixed, warped)};
  });
  for (const Vec3d& axis : kAxes) {
    sums = make_image(size, [&](std::int64_t block) {
      Vec3d sum;
      for (const double step : {-2, -1, 0, 1, 2})
        sum = sum + sums.pixel(place_of(block, size) + step * axis);
      return sum;
    });
  }
  std::vector<Vec3d> windows;
  for (std::int64_t block = 0; block < size.count(); ++block) {
    if (gradients_at(means.view(), block).are_known) windows.push_back(sums[block]);
  }
  return windows;
}

// Noise leaves about as much unexplained in every window, and a wrong field far more in some.
double unmatched_share(const std::vector<Vec3d>& windows) {
  constexpr double kMinCosine = 0.85;
  constexpr double kMediansOfNoise = 5;
  Vec3d mean;
  for (const Vec3d& window : windows) mean = mean + 1.0 / std::ssize(windows) * window;
  if (mean.x == 0 || mean.y == 0) return 0;
  const auto energy_of = [&](const Vec3d& sums) {
    return std::max(sums.x / mean.x, sums.y / mean.y);
  };
  const auto cosine_of = [](const Vec3d& sums) {
    return sums.z == 0 ? 0 : sums.z / std::sqrt(sums.x * sums.y);
  };

  std::vector<double> residuals;
  for (const Vec3d& window : windows) {
    if (energy_of(window) < 1e-6) continue;  // a flat background
    residuals.push_back((std::sqrt(window.x * window.y) - window.z) / std::sqrt(mean.x * mean.y));
  }
  const double noise = kMediansOfNoise * upper_median(residuals);
  double unmatched = 0;
  double all = 0;
  for (const Vec3d& window : windows) {
    const double cosine = cosine_of(window);
    const double weight = std::min(energy_of(window), 1.0);
    all += weight;
    if (cosine < kMinCosine && energy_of(window) * (1 - cosine) > noise) unmatched += weight;
  }
  return unmatched / all;
}

// The overlap, as a share of the smaller image's unmasked area.
double overlap_share(const Pair& pair, const Image<Vec3d>& means) {
  const auto shown = [](ArrayView<const float> mask) {
    return mask.empty() ? 1 : shown_pixels(mask) / static_cast<double>(mask.size());
  };
  const ImageView<Vec3d> blocks = means.view();
  const auto known_at = [=] TRIPTYCH_HOST_DEVICE(std::int64_t block) { return blocks[block].z; };
  const std::int64_t count = means.size().count();
  const auto known = sum_over<double>(means.memory(), count, known_at);
  return known / static_cast<double>(count) /
         std::min(shown(pair.fixed_mask()), shown(pair.moving_mask()));
}

}  // namespace

EdgeMatch compare_edges(const Pair& pair, const FieldView& field) {
  Image<Vec3d> means = smoothed_pair(pair, field);
  const double opposed = opposed_share(means);
  const double overlap = overlap_share(pair, means);
  // A large image's finest gradients are mostly noise.
  const std::int64_t max_blocks = is_volume(field.size) ? 1 << 17 : 1 << 14;
  while (means.size().count() > max_blocks) means = halved(means);
  return {opposed, unmatched_share(window_products(means.on_host())), overlap};
}

}  // namespace triptych::morphon
