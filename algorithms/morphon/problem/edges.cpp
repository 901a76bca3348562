#include "algorithms/morphon/problem/edges.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "algorithms/common/median.hpp"

namespace triptych::morphon {
namespace {

constexpr std::int64_t kShortSide = 8;
constexpr double kKnown = 0.99;

// The means over blocks of two pixels along each side that is not short.
template <class Lookup>
Image<Vec3d> block_means(const Extent& size, const Lookup& value) {
  const auto ratio = [](std::int64_t side) { return side < kShortSide ? 1 : 2; };
  const Vec3<int> block{ratio(size.x), ratio(size.y), ratio(size.z)};
  const Extent blocks{ceil_div(size.x, block.x), ceil_div(size.y, block.y),
                      ceil_div(size.z, block.z)};
  const Vec3d sides = block.as<double>();
  const Vec3d middle = 0.5 * (sides - Vec3d{1, 1, 1});
  return {blocks, [&](std::int64_t i) {
            return interpolate(size, sides * place_of(i, blocks) + middle, value);
          }};
}

Image<Vec3d> halved(const Image<Vec3d>& means) {
  return block_means(means.size(), [&](std::int64_t block) { return means[block]; });
}

bool is_volume(const Extent& size) {
  return std::min({size.x, size.y, size.z}) >= kShortSide;
}

// Block means with the fixed image as x, the warped image as y, and the product of their masks as
// z. Blocks of 8 voxels or 16 pixels suppress the noise.
Image<Vec3d> smoothed_pair(const Pair& pair, const FieldView& field) {
  const Extent& size = field.size;
  const GridMap same_grid{.size = size};
  const auto values_at = [&](std::int64_t pixel) {
    double known = same_grid.covers(place_of(pixel, size) + field[pixel]) ? 1 : 0;
    if (!pair.masks.empty())
      known *= pair.fixed_mask()[pixel] * field.warp(pair.moving_mask(), pixel);
    return Vec3d{pair.fixed->values()[pixel], field.warp(pair.moving->values(), pixel), known};
  };
  Image<Vec3d> means = block_means(size, values_at);
  if (is_volume(size)) return means;
  return halved(means);
}

struct Gradients {
  Vec3d fixed;
  Vec3d warped;
};

// Returns nullopt beside a mask, or where the field leaves the image. Along an axis of few slices
// that would leave too little to judge, so there the differences may be one-sided.
std::optional<Gradients> gradients_at(const Image<Vec3d>& means, const Vec3d& place) {
  const Vec3d last = place_of(means.size().count() - 1, means.size());
  Gradients gradients;
  for (const Vec3d& axis : kAxes) {
    const auto neighbour = [&](double step) {
      const Vec3d& next = means.pixel(place + step * axis);
      return next.z < kKnown && dot(axis, last) + 1 < kShortSide ? means.pixel(place) : next;
    };
    const Vec3d ahead = neighbour(1);
    const Vec3d behind = neighbour(-1);
    if (std::min(ahead.z, behind.z) < kKnown) return std::nullopt;
    gradients.fixed = gradients.fixed + (ahead.x - behind.x) * axis;
    gradients.warped = gradients.warped + (ahead.y - behind.y) * axis;
  }
  return gradients;
}

double opposed_share(const Image<Vec3d>& means) {
  double opposed = 0;
  double all = 0;
#pragma omp parallel for reduction(+ : opposed, all)
  for (std::int64_t block = 0; block < means.size().count(); ++block) {
    const auto [fixed, warped] =
        gradients_at(means, place_of(block, means.size())).value_or(Gradients{});
    const double strength = length(fixed) * length(warped);
    if (strength == 0) continue;
    const double cosine = dot(fixed, warped) / strength;
    // Edges that cross, as those of noise do, say nothing of the contrast.
    const double weight = strength * std::pow(cosine, 4);
    all += weight;
    if (cosine < 0) opposed += weight;
  }
  return all > 0 ? opposed / all : 0;
}

// Around each block that has gradients f and w, the sums of f · f, w · w and f · w over 5 blocks a
// side, as x, y and z.
std::vector<Vec3d> window_products(const Image<Vec3d>& means) {
  const Extent& size = means.size();
  Image<Vec3d> sums(size, [&](std::int64_t block) {
    const auto [fixed, warped] = gradients_at(means, place_of(block, size)).value_or(Gradients{});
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
    if (gradients_at(means, place_of(block, size))) windows.push_back(sums[block]);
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
  const auto shown = [](std::span<const float> mask) {
    return mask.empty() ? 1 : std::accumulate(mask.begin(), mask.end(), 0.0) / std::ssize(mask);
  };
  const Vec3d sum = std::accumulate(means.values().begin(), means.values().end(), Vec3d{});
  return sum.z / std::ssize(means.values()) /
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
  return {opposed, unmatched_share(window_products(means)), overlap};
}

}  // namespace triptych::morphon
