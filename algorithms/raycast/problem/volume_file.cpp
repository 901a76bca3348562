#include "algorithms/raycast/problem/volume_file.hpp"

#include <algorithm>

#include "backends/error.hpp"

namespace triptych::raycast {
namespace {

// Air is −1000 and fat −100, and attenuation is never negative beyond its noise.
bool looks_like_hounsfield_units(std::span<const float> values) {
  const auto low = std::ranges::count_if(values, [](float value) { return value < -50; });
  return 100 * low > std::ssize(values);
}

}  // namespace

std::vector<std::string> calibrate_volume(Array& volume, const Settings& given,
                                          const Inputs& /*files*/) {
  if (!given.has("water") && looks_like_hounsfield_units(volume.values())) {
    throw bad_input(given.text("volume") +
                    ": much of it is negative, as in Hounsfield units. Give water's attenuation, "
                    "such as `water=0.02` per mm at 60 keV, or `water=none` to integrate the "
                    "values as they are");
  }
  if (!given.has("water") || given.text("water") == "none") return {};
  // Scanners pad the corners with values below air's.
  const auto water = static_cast<float>(given.number("water"));
  for (float& value : volume.values()) value = water * std::max(1 + value / 1000, 0.0F);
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
