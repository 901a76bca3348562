#include "algorithms/raycast/problem/check.hpp"

#include "algorithms/ct/phantom.hpp"
#include "algorithms/element_check.hpp"
#include "algorithms/raycast/reference.hpp"

namespace triptych::raycast {

std::unique_ptr<Check> make_check(const Options& options, std::span<const float> volume,
                                  Subject subject, std::uint64_t seed) {
  const ct::Scan& scan = options.scan;
  const auto reference = [&](std::int64_t ray) {
    return reference_integral(options, volume, scan.ray(ray));
  };
  const double one_voxel = largest_magnitude(volume) * smallest(options.grid.voxel_mm);
  auto check = std::make_unique<ElementCheck>(layout_of(scan).extent(), seed, reference, one_voxel);
  if (subject == Subject::phantom) {
    const auto exact = [&](std::int64_t ray) {
      return phantom_integral(options.grid, scan.ray(ray));
    };
    check->score_against(exact, ct::kPhantomError);
  }
  return check;
}

}  // namespace triptych::raycast
