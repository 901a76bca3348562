// Runs a test on every variant of the ray caster, and skips those that cannot run here.
#pragma once

#include <vector>

#include "algorithms/raycast/raycast.hpp"
#include "harness/measure/device_pool.hpp"
#include "tests/support/support.hpp"

namespace triptych::raycast {

inline constexpr std::array kSamplings{Sampling::steps, Sampling::slices};

class EveryCaster : public testing::TestWithParam<VariantInfo> {
 protected:
  void SetUp() override;

  Device& device() { return devices_.get(GetParam().backend); }
  std::unique_ptr<Projector> make(const Options& options);
  std::vector<float> project(const Options& options, std::span<const float> volume);

  // Every ray, to the variant's tolerance times the largest right value.
  void expect_rays(const Options& options, std::span<const float> volume,
                   const std::function<double(const ct::Segment&)>& right);
  void expect_reference(Options options, std::span<const float> volume);

 private:
  DevicePool devices_;
};

// A detector of one pixel.
ct::Scan one_ray(Vec3d source, Vec3d pixel);
std::vector<float> filled(const Extent& size, float value);
std::vector<float> noise(const Extent& size, float scale = 1);

}  // namespace triptych::raycast
