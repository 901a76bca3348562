#include "tests/algorithms/raycast/fixture.hpp"

#include <cmath>

#include "algorithms/random.hpp"
#include "algorithms/raycast/reference.hpp"

namespace triptych::raycast {

INSTANTIATE_TEST_SUITE_P(, EveryCaster, EveryCaster::all(), EveryCaster::name_of);

std::vector<float> EveryCaster::project(const Options& options, std::span<const float> volume) {
  const auto projector = make(options);
  StageClock clock(device());
  std::vector<float> out(options.scan.ray_count(), NAN);
  projector->load(volume, clock);
  projector->project(0, out, clock);
  return out;
}

void EveryCaster::expect_rays(const Options& options, std::span<const float> volume,
                              const std::function<double(const ct::Segment&)>& right) {
  const std::vector<float> out = project(options, volume);
  std::vector<double> expected(out.size());
  double peak = 0;
  for (std::int64_t ray = 0; ray < std::ssize(out); ++ray) {
    expected[ray] = right(options.scan.ray(ray));
    peak = std::max(peak, std::abs(expected[ray]));
  }
  ASSERT_GT(peak, 0);
  for (std::size_t ray = 0; ray < out.size(); ++ray) {
    ASSERT_NEAR(out[ray], expected[ray], GetParam().tolerance * peak)
        << "ray " << ray << (options.sampling == Sampling::steps ? ", steps" : ", slices");
  }
}

void EveryCaster::expect_reference(Options options, std::span<const float> volume) {
  for (const Sampling sampling : kSamplings) {
    options.sampling = sampling;
    expect_rays(options, volume,
                [&](const ct::Segment& ray) { return reference_integral(options, volume, ray); });
  }
}

ct::Scan one_ray(Vec3d source, Vec3d pixel) {
  const Vec3d u = cross(pixel - source, {0.36, 0.48, 0.8});
  return {{1, 1}, {{source, pixel, u, cross(pixel - source, u)}}};
}

std::vector<float> filled(const Extent& size, float value) {
  std::vector<float> volume(size.count(), value);
  return volume;
}

std::vector<float> noise(const Extent& size, float scale) {
  std::vector<float> volume(size.count());
  for (std::size_t i = 0; i < volume.size(); ++i) {
    volume[i] = scale * static_cast<float>(random_fraction(7, i));
  }
  return volume;
}

}  // namespace triptych::raycast
