// A phase modulator in the back focal plane of a lens, and the traps in front. Lengths are in µm.
#pragma once

#include <memory>
#include <vector>

#include "backends/array.hpp"

namespace triptych::hologram {

struct Trap {
  double x = 0;
  double y = 0;
  double z = 0;
  double power = 1;  // relative to the others

  bool operator==(const Trap&) const = default;
};

using Traps = std::vector<Trap>;

struct Optics {
  Extent slm{768, 768};
  double pitch = 19;
  double wavelength = 0.532;
  double focal_length = 5200;

  // Both are [row][column], or null.
  std::shared_ptr<const Array> beam;        // amplitudes from 0 to 1
  std::shared_ptr<const Array> correction;  // radians that are added to the finished hologram

  // The width of the focal plane. A trap that is further than half of it from the axis aliases.
  [[nodiscard]] double field() const { return wavelength * focal_length / pitch; }
  // The lens term of Δ, in turns per µm of depth and per squared pixel distance from the axis.
  [[nodiscard]] double lens_per_depth() const { return wavelength / (2 * field() * field()); }

  // One axis's share of Δ, in turns, at pixel `index` of `count` for a trap that lies at `place`.
  [[nodiscard]] double turns(double place, double z, std::int64_t index, std::int64_t count) const {
    const double from_axis = static_cast<double>(2 * index + 1 - count) / 2;
    return from_axis * (place / field() + z * lens_per_depth() * from_axis);
  }

  [[nodiscard]] float beam_at(std::int64_t pixel) const { return beam ? beam->values()[pixel] : 1; }
  [[nodiscard]] float correction_at(std::int64_t pixel) const {
    return correction ? correction->values()[pixel] : 0;
  }
};

}  // namespace triptych::hologram
