#include "algorithms/hologram/drives.hpp"

#include <algorithm>
#include <optional>

#include "algorithms/random.hpp"

namespace triptych::hologram {
namespace {

// Without a floor, a trap lit by the others' ghost spots would see its weight decay to 0 over many
// frames.
constexpr float kMinWeight = 1e-3F;

double distance(const Trap& a, const Trap& b) {
  return length(Vec3d{a.x - b.x, a.y - b.y, a.z - b.z});
}

std::size_t nearest(const Traps& traps, const Trap& to) {
  return std::ranges::min_element(traps, {}, [&](const Trap& trap) { return distance(trap, to); }) -
         traps.begin();
}

// The index in `before` of the trap that has become traps[m], if any.
std::optional<std::size_t> previous_index(const Traps& before, const Traps& traps, std::size_t m) {
  constexpr double kSmallStep = 0.5;  // a shorter move needs no search
  if (m < before.size() && distance(before[m], traps[m]) < kSmallStep) return m;
  const std::size_t old = nearest(before, traps[m]);
  if (nearest(traps, before[old]) == m) return old;
  return before.size() == traps.size() ? std::optional(m) : std::nullopt;
}

// Each drive over its trap's amplitude, with a mean magnitude of 1.
Drives gains_of(const Traps& traps, std::span<const Phasor> drives) {
  const std::vector<double> amplitudes = amplitudes_of(traps);
  Drives gains(traps.size());
  float mean = 0;
  for (std::size_t m = 0; m < traps.size(); ++m) {
    gains[m] = static_cast<float>(1 / amplitudes[m]) * drives[m];
    mean += magnitude(gains[m]) / static_cast<float>(traps.size());
  }
  for (Phasor& gain : gains) gain = std::max(magnitude(gain) / mean, kMinWeight) * direction(gain);
  return gains;
}

}  // namespace

std::vector<double> amplitudes_of(const Traps& traps) {
  const double strongest = std::ranges::max(traps, {}, &Trap::power).power;
  std::vector<double> amplitudes;
  for (const Trap& trap : traps) amplitudes.push_back(std::sqrt(trap.power / strongest));
  return amplitudes;
}

std::vector<Wave> waves_of(const Optics& optics, const Traps& traps) {
  const std::vector<double> amplitudes = amplitudes_of(traps);
  std::vector<Wave> waves;
  for (const Trap& trap : traps) {
    waves.push_back({.per_column = static_cast<float>(trap.x / optics.field()),
                     .per_row = static_cast<float>(trap.y / optics.field()),
                     .lens = static_cast<float>(trap.z * optics.lens_per_depth()),
                     .amplitude = static_cast<float>(amplitudes[waves.size()])});
  }
  return waves;
}

bool needs_damping(const Traps& traps) {
  double first = 0;
  double second = 0;
  double all = 0;
  for (const Trap& trap : traps) {
    second = std::clamp(trap.power, second, first);
    first = std::max(first, trap.power);
    all += trap.power;
  }
  return first + second > 0.8 * all;
}

Drives random_drives(const Traps& traps, std::uint64_t seed) {
  Drives drives;
  for (const double amplitude : amplitudes_of(traps)) {
    const auto phase = static_cast<float>(kTurn * random_fraction(seed, drives.size()));
    drives.push_back(static_cast<float>(amplitude) * Phasor{std::cos(phase), std::sin(phase)});
  }
  return drives;
}

Drives carry_over(const Traps& before, std::span<const Phasor> drives, const Traps& traps,
                  std::uint64_t seed) {
  Drives carried = random_drives(traps, seed);
  if (before.empty()) return carried;
  const Drives gains = gains_of(before, drives);
  for (std::size_t m = 0; m < traps.size(); ++m) {
    if (const auto old = previous_index(before, traps, m))
      carried[m] = magnitude(carried[m]) * gains[*old];
  }
  return carried;
}

}  // namespace triptych::hologram
