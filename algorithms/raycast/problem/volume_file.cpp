#include "algorithms/raycast/problem/volume_file.hpp"

#include <algorithm>

#include "algorithms/raycast/problem/hounsfield.hpp"
#include "backends/device.hpp"
#include "backends/error.hpp"

namespace triptych::raycast {
namespace {

// Air is −1000 and fat −100, and attenuation is never negative beyond its noise.
bool looks_like_hounsfield_units(const Array& volume) {
  constexpr float kBelowNoise = -50;
  if (range_of_values(volume.view()).min >= kBelowNoise) return false;
  const std::span<const float> values = volume.values();
  const auto low = std::ranges::count_if(values, [](float value) { return value < kBelowNoise; });
  return 100 * low > std::ssize(values);
}

void convert_hounsfield_units(ArrayView<float> volume, float water) {
  if constexpr (kBuiltWithCuda) {
    if (volume.memory() == Memory::cuda) {
      convert_hounsfield_units_on_device(volume, water);
      return;
    }
  }
  for (float& value : volume.host()) value = attenuation_of(value, water);
}

}  // namespace

std::vector<std::string> calibrate_volume(Array& volume, const Settings& given,
                                          const Inputs& /*files*/) {
  if (!given.has("water") && looks_like_hounsfield_units(volume)) {
    throw bad_input(given.text("volume") +
                    ": much of it is negative, as in Hounsfield units. Give water's attenuation, "
                    "such as `water=0.02` per mm at 60 keV, or `water=none` to integrate the "
                    "values as they are");
  }
  if (!given.has("water") || given.text("water") == "none") return {};
  convert_hounsfield_units(volume.view(), static_cast<float>(given.number("water")));
  return {};
}

ct::View in_stored_axes(const ct::View& view, const Placement& placement) {
  const auto stored = [&](Vec3d vector) {
    return Vec3d{dot(vector, placement.axes[0]), dot(vector, placement.axes[1]),
                 dot(vector, placement.axes[2])};
  };
  return {stored(view.source), stored(view.centre), stored(view.u), stored(view.v), view.beam};
}

}  // namespace triptych::raycast
