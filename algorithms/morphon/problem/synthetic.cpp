#include "algorithms/morphon/problem/synthetic.hpp"

#include <numbers>

#include "algorithms/random.hpp"

namespace triptych::morphon {
namespace {

using std::numbers::pi;

// Random values at whole coordinates, with smooth steps between.
double noise(const Vec3d& place, int dimensions, std::uint64_t seed) {
  constexpr std::int64_t kPeriod = 1 << 20;
  const Vec3d low{std::floor(place.x), std::floor(place.y), std::floor(place.z)};
  const Vec3<std::int64_t> cell = low.as<std::int64_t>();
  const auto blend = [&](int axis, const auto& value) {
    const double share = place[axis] - low[axis];
    const double first = value(0);
    return first + share * share * (3 - 2 * share) * (value(1) - first);
  };
  const auto in_slice = [&](int k) {
    return blend(1, [&](int j) {
      return blend(0, [&](int i) {
        return random_fraction(seed, ((cell.z + k) * kPeriod + cell.y + j) * kPeriod + cell.x + i);
      });
    });
  };
  return dimensions == 2 ? in_slice(0) : blend(2, in_slice);
}

template <class Displacement>
Array sample_texture(const Task& task, const Displacement& displacement) {
  const Extent& size = task.options.size;
  const int dimensions = task.options.dimensions();
  const int octaves = task.options.most_levels() + 1;
  const auto seed = static_cast<std::uint64_t>(task.settings.integer("seed"));
  Array image(task.layout);
  const std::span<float> values = image.values();
#pragma omp parallel for
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    const Vec3d place = place_of(i, size) + displacement(place_of(i, size));
    double sum = 0;
    for (int octave = 0; octave < octaves; ++octave) {
      const double cell = 2.7 * (1 << octave);
      sum += std::sqrt(cell) * noise(1 / cell * place, dimensions, random_bits(seed, octave));
    }
    values[i] = static_cast<float>(sum);
  }
  return image;
}

}  // namespace

// Two waves for each axis, of up to one and a half turns across the image.
Warp::Warp(const Task& task) {
  const int dimensions = task.options.dimensions();
  const double each = task.settings.number("warp") / 2 / std::sqrt(dimensions);
  const auto seed = ~static_cast<std::uint64_t>(task.settings.integer("seed"));
  const Extent& size = task.options.size;
  const auto longest = static_cast<double>(std::max({size.x, size.y, size.z}));
  std::uint64_t draws = 0;
  const auto draw = [&] { return 2 * random_fraction(seed, draws++) - 1; };
  for (int axis = 0; axis < dimensions; ++axis) {
    for (int wave = 0; wave < 2; ++wave) {
      waves_.push_back(
          {each * kAxes.at(axis), 3 * pi / longest * Vec3d{draw(), draw(), draw()}, pi * draw()});
    }
  }
}

Vec3d Warp::operator()(const Vec3d& place) const {
  Vec3d sum;
  for (const Wave& wave : waves_)
    sum = sum + std::sin(dot(wave.frequency, place) + wave.phase) * wave.push;
  return sum;
}

Array synthetic_fixed(const Task& task) {
  return sample_texture(task, Warp(task));
}

Array synthetic_moving(const Task& task) {
  return sample_texture(task, [](const Vec3d&) { return Vec3d{}; });
}

std::vector<float> synthetic_masks(const Task& task) {
  const Extent& size = task.options.size;
  std::vector<float> masks(task.options.masked ? 2 * size.count() : 0);
  for (std::int64_t i = 0; i < std::ssize(masks); ++i) {
    const Vec3d place = place_of(i % size.count(), size);
    const double across = i < size.count() ? place.x : static_cast<double>(size.x) - place.x;
    masks[i] = across + place.y > static_cast<double>(size.x) / 3 ? 1 : 0;
  }
  return masks;
}

}  // namespace triptych::morphon
