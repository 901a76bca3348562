// This departs from Forsberg's slides in three places where they slip: the determinant has no
// factor 2, blurring comes before decimation, and certainty shrinks on coarse levels.
#include "algorithms/morphon/reference.hpp"

#include <array>
#include <numbers>
#include <numeric>

#include "algorithms/morphon/filters.hpp"

namespace triptych::morphon {
namespace {

using Scalars = Image<double>;
using Vectors = Image<Vec3d>;
using Responses = std::vector<Image<std::complex<double>>>;  // of each filter

// By rows. In 2D its last row and column are 0.
struct Matrix {
  Vec3d x;
  Vec3d y;
  Vec3d z;

  static Matrix outer(const Vec3d& v) { return {v.x * v, v.y * v, v.z * v}; }
  static Matrix identity(int dimensions) {
    return {kAxes[0], kAxes[1], (dimensions - 2.0) * kAxes[2]};
  }
  [[nodiscard]] double trace() const { return x.x + y.y + z.z; }
  [[nodiscard]] double norm() const { return std::sqrt(dot(x, x) + dot(y, y) + dot(z, z)); }

  friend Matrix operator+(const Matrix& a, const Matrix& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend Matrix operator*(double k, const Matrix& a) { return {k * a.x, k * a.y, k * a.z}; }
  friend Vec3d operator*(const Matrix& a, const Vec3d& v) {
    return {dot(a.x, v), dot(a.y, v), dot(a.z, v)};
  }
};

// A · u = b
struct Equations {
  Matrix a;
  Vec3d b;

  friend Equations operator+(const Equations& first, const Equations& second) {
    return {first.a + second.a, first.b + second.b};
  }
  friend Equations operator*(double k, const Equations& equations) {
    return {k * equations.a, k * equations.b};
  }
};

Scalars standardised(const Extent& size, std::span<const float> image) {
  const auto count = static_cast<double>(image.size());
  const double mean = std::accumulate(image.begin(), image.end(), 0.0) / count;
  double squares = 0;
  for (const double value : image) squares += (value - mean) * (value - mean);
  const double scale = squares > 0 ? std::sqrt(count / squares) : 0;
  return {size, [&](std::int64_t i) { return scale * (image[i] - mean); }};
}

Scalars mask_of(const Extent& size, std::span<const float> mask) {
  return {size, [&](std::int64_t i) { return mask.empty() ? 1.0 : mask[i]; }};
}

// [1 4 6 4 1] / 16, mirrored without repeating the edge, and then the even pixels, along
// each axis whose ratio is 2.
Scalars reduced(Scalars image, Vec3<int> ratio) {
  constexpr std::array kWeights{1.0, 4.0, 6.0, 4.0, 1.0};
  for (int axis = 0; axis < 3; ++axis) {
    if (ratio[axis] == 1) continue;
    std::array sides{image.size().x, image.size().y, image.size().z};
    const auto last = static_cast<double>(sides[axis] - 1);
    sides[axis] = ceil_div(sides[axis], 2);
    const Extent size{sides[0], sides[1], sides[2]};
    image = make_image(size, [&](std::int64_t i) {
      const Vec3d place = place_of(i, size);
      double sum = 0;
      for (int tap = 0; tap < 5; ++tap) {
        const double mirrored = last - std::abs(last - std::abs(2 * place[axis] + tap - 2));
        sum += kWeights[tap] / 16 * image.pixel(place + (mirrored - place[axis]) * kAxes[axis]);
      }
      return sum;
    });
  }
  return image;
}

template <class Value>
Image<Value> smoothed(Image<Value> image, Vec3d sigma, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) {
    const std::vector<double> weights = gaussian(sigma[axis]);
    const double radius = std::ceil(3 * sigma[axis]);
    image = make_image(image.size(), [&](std::int64_t i) {
      Vec3d place = place_of(i, image.size()) - radius * kAxes[axis];
      Value sum{};
      for (const double weight : weights) {
        sum = sum + weight * image.pixel(place);
        place = place + kAxes[axis];
      }
      return sum;
    });
  }
  return image;
}

// (G ∗ (weight · value)) / (G ∗ weight + least)
template <class Value>
Image<Value> averaged(const Image<Value>& values, const Scalars& weights, double least, Vec3d sigma,
                      int dimensions) {
  const Extent& size = values.size();
  const auto sums =
      smoothed(make_image(size, [&](auto i) { return weights[i] * values[i]; }), sigma, dimensions);
  const Scalars totals = smoothed(weights, sigma, dimensions);
  return {size, [&](std::int64_t i) { return 1 / (totals[i] + least) * sums[i]; }};
}

// q(x) = Σ f(o) · I(x − o)
Responses filtered(const Scalars& image, const std::vector<Quadrature>& filters) {
  const std::vector<Vec3d>& offsets = filters.front().offsets;
  const auto all = make_image(image.size(), [&](std::int64_t i) {
    const Vec3d place = place_of(i, image.size());
    std::array<std::complex<double>, 6> sums{};
    for (std::size_t tap = 0; tap < offsets.size(); ++tap) {
      const double value = image.pixel(place - offsets[tap]);
      for (std::size_t k = 0; k < filters.size(); ++k) sums[k] += value * filters[k].taps[tap];
    }
    return sums;
  });
  Responses responses;
  for (std::size_t k = 0; k < filters.size(); ++k) {
    responses.emplace_back(image.size(), [&](std::int64_t i) { return all[i][k]; });
  }
  return responses;
}

class Registration {
 public:
  Registration(const Options& options, std::span<const float> fixed, std::span<const float> moving,
               std::span<const float> masks)
      : options_(options),
        dimensions_(options.dimensions()),
        filters_(quadrature_filters(options.method, dimensions_)),
        fixed_(standardised(options.size, fixed)),
        moving_(standardised(options.size, moving)),
        fixed_mask_(mask_of(options.size, masks.first(masks.size() / 2))),
        moving_mask_(mask_of(options.size, masks.last(masks.size() / 2))),
        field_({1, 1, 1}, [](std::int64_t) { return Vec3d{}; }),
        certainty_({1, 1, 1}, [](std::int64_t) { return 0.0; }) {}

  Outcome run() {
    for (level_ = options_.levels - 1; level_ >= 0; --level_) {
      const Vec3d finer =
          options_.ratio(level_, std::min(level_ + 1, options_.levels - 1)).as<double>();
      field_ = enlarged_steps(field_, finer);
      certainty_ = enlarged(certainty_, finer);
      damping_ = options_.damping_factors(level_);
      const Responses fixed = filtered(coarser(fixed_, 0, level_), filters_);
      const Image<Matrix> tensors = tensors_of(fixed);
      const Scalars moving = coarser(moving_, 0, options_.field_level(level_));
      for (int i = 0; i < options_.iterations; ++i) iterate(fixed, tensors, moving);
    }
    return {field_, min_edge_distance_};
  }

 private:
  // Field pixels per pixel of this level.
  [[nodiscard]] Vec3d ratio() const {
    return options_.ratio(options_.field_level(level_), level_).as<double>();
  }
  [[nodiscard]] Vec3d sigmas(double sigma) const { return sigma * options_.sigma_shares(level_); }

  [[nodiscard]] Scalars coarser(Scalars image, int from_level, int to_level) const {
    for (int level = from_level; level < to_level; ++level) {
      image = reduced(image, options_.ratio(level, level + 1));
    }
    return image;
  }

  // image(x / ratio) at the field's size, unless it has that already.
  template <class Value>
  [[nodiscard]] Image<Value> enlarged(const Image<Value>& image, Vec3d ratio) const {
    const Extent size = options_.size_at(options_.field_level(level_));
    if (size == image.size()) return image;
    return {size, [&](std::int64_t i) { return image.at(place_of(i, size) / ratio); }};
  }

  // The same for displacements, which grow with their grid.
  [[nodiscard]] Vectors enlarged_steps(const Vectors& steps, Vec3d ratio) const {
    Vectors large = enlarged(steps, ratio);
    if (large.size() == steps.size()) return large;
    return {large.size(), [&](std::int64_t i) { return ratio * large[i]; }};
  }

  [[nodiscard]] Image<Matrix> tensors_of(const Responses& fixed) const {
    const Extent& size = fixed.front().size();
    const double alpha = dimensions_ == 2 ? 1 : 1.25;
    const auto raw = make_image(size, [&](std::int64_t i) {
      Matrix sum;
      for (std::size_t k = 0; k < filters_.size(); ++k) {
        const Matrix dual =
            alpha * Matrix::outer(filters_[k].direction) + -0.25 * Matrix::identity(dimensions_);
        sum = sum + std::abs(fixed[k][i]) * dual;
      }
      return sum;
    });
    const Scalars norms(size, [&](std::int64_t i) { return raw[i].norm(); });
    const Image<Matrix> mean =
        averaged(raw, norms, 1e-12, sigmas(options_.tensor_sigma), dimensions_);
    return {size, [&](std::int64_t i) { return 1 / (mean[i].norm() + 1e-12) * mean[i]; }};
  }

  // For each of this level's pixels, whether x + d(x) lies in the image.
  std::vector<bool> lands_inside(const Extent& size) {
    const Vec3d last = place_of(field_.size().count() - 1, field_.size());
    std::vector<bool> inside(size.count(), true);
    for (std::int64_t i = 0; i < size.count(); ++i) {
      const Vec3d start = ratio() * place_of(i, size);
      const Vec3d step = field_.pixel(start);
      for (int axis = 0; axis < dimensions_ && length(step) > 0; ++axis) {
        const double margin =
            std::min(start[axis] + step[axis], last[axis] - start[axis] - step[axis]);
        if (margin < 0) inside[i] = false;
        min_edge_distance_ = std::min(min_edge_distance_, std::abs(margin));
      }
    }
    return inside;
  }

  // The fourth power of the masks at x and at x + d(x).
  [[nodiscard]] Scalars trust_in(const Extent& size) const {
    if (!options_.masked) return {size, [](std::int64_t) { return 1.0; }};
    const Scalars fixed = coarser(fixed_mask_, 0, level_);
    const Scalars moving = coarser(moving_mask_, 0, level_);
    return {size, [&](std::int64_t i) {
              const Vec3d place = place_of(i, size);
              return std::pow(fixed[i] * moving.at(place + field_.pixel(ratio() * place) / ratio()),
                              4);
            }};
  }

  void iterate(const Responses& fixed, const Image<Matrix>& tensors, const Scalars& moving) {
    const Extent& size = tensors.size();
    const Scalars warped(field_.size(),
                         [&](auto i) { return moving.at(place_of(i, field_.size()) + field_[i]); });
    const Responses morphed =
        filtered(coarser(warped, options_.field_level(level_), level_), filters_);
    const std::vector<bool> inside = lands_inside(size);
    const Scalars trust = trust_in(size);

    const auto equations = make_image(size, [&](std::int64_t i) {
      Equations sum;
      for (std::size_t k = 0; k < filters_.size() && inside[i]; ++k) {
        sum = sum + evidence(fixed[k][i] * std::conj(morphed[k][i]), filters_[k], tensors[i]);
      }
      return trust[i] * sum;
    });
    update(smoothed(equations, sigmas(options_.equations_sigma), dimensions_));
  }

  // One filter's equations. A phase of φ is a shift of φ / ρ along its direction, and each method's
  // gain makes up for what the damping and the smoothing take.
  [[nodiscard]] Equations evidence(std::complex<double> product, const Quadrature& filter,
                                   const Matrix& tensor) const {
    const double phase = std::arg(product);
    const double certainty = std::sqrt(std::abs(product)) * std::pow(std::cos(phase / 2), 2);
    const Vec3d shift = phase / (std::numbers::pi / 2) * filter.direction;
    if (options_.method == Method::compact)
      return certainty * Equations{Matrix::outer(filter.direction), 2.0 * shift};
    return certainty * Equations{tensor, tensor * (4.0 * shift)};
  }

  // By Cramer's rule.
  [[nodiscard]] Vec3d solution(const Equations& equations) const {
    const auto& [undamped, b] = equations;
    const Matrix per_axis{damping_.x * kAxes[0], damping_.y * kAxes[1], damping_.z * kAxes[2]};
    const Matrix a = undamped + (0.01 * std::abs(undamped.trace()) + 0.001) * per_axis;
    const double determinant = dot(a.x, cross(a.y, a.z));
    if (determinant == 0) return {};
    return 1 / determinant * (Matrix{cross(a.y, a.z), cross(a.z, a.x), cross(a.x, a.y)} * b);
  }

  [[nodiscard]] double certainty_of(const Matrix& a) const {
    const double smaller_eigenvalue = (a.trace() - std::hypot(a.x.x - a.y.y, 2 * a.x.y)) / 2;
    return std::abs(dimensions_ == 2 ? smaller_eigenvalue : a.trace()) / (1 << level_);
  }

  void update(const Image<Equations>& equations) {
    const Extent& size = equations.size();
    const Vectors steps =
        enlarged_steps(Vectors(size, [&](auto i) { return solution(equations[i]); }), ratio());
    if (options_.method == Method::compact) {
      const Vectors sums(field_.size(), [&](auto i) { return field_[i] + steps[i]; });
      field_ = smoothed(sums, sigmas(options_.field_sigma) * ratio(), dimensions_);
    } else {
      const Scalars fresh(size, [&](auto i) { return certainty_of(equations[i].a); });
      accumulate(steps, enlarged(fresh, ratio()));
    }
  }

  void accumulate(const Vectors& steps, const Scalars& fresh) {
    const Extent size = field_.size();
    const auto total = [&](std::int64_t i) { return certainty_[i] + fresh[i] + 1e-12; };
    field_ = Vectors(size, [&](auto i) { return field_[i] + fresh[i] / total(i) * steps[i]; });
    certainty_ = Scalars(size, [&](auto i) {
      return (certainty_[i] * certainty_[i] + fresh[i] * fresh[i]) / total(i);
    });
    const Scalars weights(size, [&](auto i) { return certainty_[i] + 1e-6; });
    field_ = averaged(field_, weights, 0, sigmas(options_.field_sigma) * ratio(), dimensions_);
  }

  Options options_;
  int dimensions_;
  const std::vector<Quadrature>& filters_;
  Scalars fixed_;
  Scalars moving_;
  Scalars fixed_mask_;
  Scalars moving_mask_;
  Vectors field_;
  Scalars certainty_;
  Vec3d damping_;
  int level_ = 0;
  double min_edge_distance_ = 1;
};

}  // namespace

Outcome reference_outcome(const Options& options, std::span<const float> fixed,
                          std::span<const float> moving, std::span<const float> masks) {
  return Registration(options, fixed, moving, masks).run();
}

}  // namespace triptych::morphon
