#include "algorithms/align/problem/specimen.hpp"

#include <algorithm>
#include <vector>

#include "algorithms/align/search.hpp"
#include "algorithms/random.hpp"
#include "backends/cpu/between.hpp"

namespace triptych::align {
namespace {

class Blobs final : public Specimen {
 public:
  Blobs(const Extent& size, std::uint64_t seed) {
    constexpr std::size_t kCount = 48;
    const auto side = static_cast<double>(std::min(size.x, size.y));
    std::uint64_t draws = 0;
    const auto draw = [&] { return random_fraction(seed, draws++); };
    while (blobs_.size() < kCount) {
      const Vec3d place{2 * draw() - 1, 2 * draw() - 1, 2 * draw() - 1};
      if (dot(place, place) > 1) continue;
      const double width = std::max(0.7, side * (0.015 + 0.02 * draw()));
      blobs_.push_back({0.3 * side * place, width});
    }
  }

  void project(const View& view, const Pose& pose, const Extent& size,
               std::span<float> image) const override {
    std::ranges::fill(image, 0);
    const Point centre = centre_pixel(size);
    for (const Blob& blob : blobs_) {
      const Point at = pose.in_particle({dot(blob.place, view.x), dot(blob.place, view.y)});
      const std::vector<float> across = bell(centre.x + at.x, blob.width, size.x);
      const std::vector<float> down = bell(centre.y + at.y, blob.width, size.y);
      for (std::int64_t y = 0; y < size.y; ++y) {
        if (down[y] == 0) continue;
        for (std::int64_t x = 0; x < size.x; ++x) image[y * size.x + x] += down[y] * across[x];
      }
    }
  }

 private:
  struct Blob {
    Vec3d place;
    double width;
  };

  static std::vector<float> bell(double middle, double width, std::int64_t pixels) {
    constexpr double kReach = 5;
    std::vector<float> values(pixels);
    for (std::int64_t i = 0; i < pixels; ++i) {
      const double away = (static_cast<double>(i) - middle) / width;
      if (std::abs(away) < kReach) values[i] = static_cast<float>(std::exp(-away * away / 2));
    }
    return values;
  }

  std::vector<Blob> blobs_;
};

// Only the largest ball about the centre voxel counts, so that no view sees the box's corners.
class Map final : public Specimen {
 public:
  explicit Map(std::shared_ptr<const Array> density)
      : density_(std::move(density)), sides_(density_->layout().extent()) {}

  void project(const View& view, const Pose& pose, const Extent& size,
               std::span<float> image) const override {
    const Point centre = centre_pixel(size);
    auto pixel = image.begin();
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        *pixel++ =
            static_cast<float>(sum_along(view, pose.in_reference({x - centre.x, y - centre.y})));
      }
    }
  }

 private:
  [[nodiscard]] double sum_along(const View& view, Point at) const {
    const double radius = static_cast<double>(std::min({sides_.x, sides_.y, sides_.z})) / 2;
    const double reach_squared = radius * radius - at.x * at.x - at.y * at.y;
    if (reach_squared < 0) return 0;
    const auto reach = static_cast<int>(std::sqrt(reach_squared));
    double sum = 0;
    for (int depth = -reach; depth <= reach; ++depth) {
      sum += trilinear(at.x * view.x + at.y * view.y + static_cast<double>(depth) * view.beam);
    }
    return sum;
  }

  static cpu::Between<double> between(double from_centre, std::int64_t side) {
    const std::int64_t centre = side / 2;
    return {static_cast<double>(centre) + from_centre + 0.5, side};
  }

  [[nodiscard]] double trilinear(const Vec3d& at) const {
    const auto x = between(at.x, sides_.x);
    const auto y = between(at.y, sides_.y);
    const auto z = between(at.z, sides_.z);
    const auto in_row = [&](std::int64_t slice, std::int64_t row) {
      const auto line = density_->values().subspan((slice * sides_.y + row) * sides_.x);
      return x.blend(line[x.low], line[x.high]);
    };
    return z.blend(y.blend(in_row(z.low, y.low), in_row(z.low, y.high)),
                   y.blend(in_row(z.high, y.low), in_row(z.high, y.high)));
  }

  std::shared_ptr<const Array> density_;
  Extent sides_;
};

}  // namespace

std::unique_ptr<Specimen> make_blobs(const Extent& size, std::uint64_t seed) {
  return std::make_unique<Blobs>(size, seed);
}

std::unique_ptr<Specimen> make_map(std::shared_ptr<const Array> density) {
  return std::make_unique<Map>(std::move(density));
}

}  // namespace triptych::align
