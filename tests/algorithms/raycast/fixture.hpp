// What the tests of every ray caster share.
#pragma once

#include <vector>

#include "algorithms/raycast/raycast.hpp"
#include "tests/support/every_variant.hpp"

namespace triptych::raycast {

inline constexpr std::array kSamplings{Sampling::steps, Sampling::slices};

class EveryCaster : public EveryVariant<Projector> {
 protected:
  std::vector<float> project(const Options& options, std::span<const float> volume);

  // Every ray, to the variant's tolerance times the largest right value.
  void expect_rays(const Options& options, std::span<const float> volume,
                   const std::function<double(const ct::Segment&)>& right);
  void expect_reference(Options options, std::span<const float> volume);
};

// A detector of one pixel.
ct::Scan one_ray(Vec3d source, Vec3d pixel);
std::vector<float> filled(const Extent& size, float value);
std::vector<float> noise(const Extent& size, float scale = 1);

}  // namespace triptych::raycast
