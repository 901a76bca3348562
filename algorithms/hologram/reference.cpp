#include "algorithms/hologram/reference.hpp"

#include <numbers>
#include <numeric>

namespace triptych::hologram {
namespace {

double delta(const Optics& optics, const Trap& trap, std::int64_t pixel) {
  const auto place = [&](std::int64_t index, std::int64_t count) {
    return (static_cast<double>(index) - static_cast<double>(count - 1) / 2) * optics.pitch;
  };
  const double x = place(pixel % optics.slm.x, optics.slm.x);
  const double y = place(pixel / optics.slm.x, optics.slm.y);
  const double f = optics.focal_length;
  return 2 * std::numbers::pi * (x * trap.x + y * trap.y) / (optics.wavelength * f) +
         std::numbers::pi * trap.z * (x * x + y * y) / (optics.wavelength * f * f);
}

// Each trap's V, up to a factor that is the same for all.
std::vector<Field> propagate(const Optics& optics, const Traps& traps,
                             std::span<const Field> drives) {
  std::vector<Field> fields(traps.size());
  for (std::int64_t pixel = 0; pixel < optics.slm.count(); ++pixel) {
    const double phase = std::arg(superpose(optics, traps, drives, pixel));
    for (std::size_t m = 0; m < traps.size(); ++m) {
      fields[m] +=
          std::polar<double>(optics.beam_at(pixel), phase - delta(optics, traps[m], pixel));
    }
  }
  return fields;
}

}  // namespace

Field superpose(const Optics& optics, const Traps& traps, std::span<const Field> drives,
                std::int64_t pixel) {
  Field sum;
  for (std::size_t m = 0; m < traps.size(); ++m) {
    sum += drives[m] * std::polar(1.0, delta(optics, traps[m], pixel));
  }
  return sum;
}

std::vector<Field> iterate(const Optics& optics, const Traps& traps, std::span<const Phasor> start,
                           const Recipe& recipe) {
  const double exponent = needs_damping(traps) ? 0.25 : 1;
  std::vector<Field> drives;
  for (const Phasor drive : start) drives.emplace_back(drive.re, drive.im);

  for (std::int64_t iteration = 1; iteration <= recipe.iterations; ++iteration) {
    const std::vector<Field> fields = propagate(optics, traps, drives);
    std::vector<double> levels;
    for (std::size_t m = 0; m < traps.size(); ++m) {
      levels.push_back(std::abs(fields[m]) / std::sqrt(traps[m].power));
    }
    const double mean =
        std::reduce(levels.begin(), levels.end()) / static_cast<double>(traps.size());
    for (std::size_t m = 0; m < traps.size(); ++m) {
      const double weight = std::abs(drives[m]) * std::pow(mean / levels[m], exponent);
      drives[m] =
          std::polar(weight, std::arg(recipe.keeps_phases_in(iteration) ? drives[m] : fields[m]));
    }
  }
  return drives;
}

}  // namespace triptych::hologram
