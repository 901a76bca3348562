// What a reconstruction is to do.
#pragma once

#include <algorithm>
#include <optional>

#include "algorithms/grappa/sampling.hpp"

namespace triptych::grappa {

// These limits keep indices within 32 bits, and grids within every device's limits.
inline constexpr std::int64_t kMaxSide = 4096;
inline constexpr std::int64_t kMaxCoils = 128;
inline constexpr std::int64_t kMaxSamples = std::int64_t{1} << 27;  // in a slice
inline constexpr std::int64_t kMaxSources = 8192;
// Below this, float64 no longer solves the equations as exactly as float32 applies the weights.
inline constexpr double kMinRegularization = 1e-8;
inline constexpr double kMaxRegularization = 1e3;

enum class Weights : std::uint8_t {
  pattern,  // a set for each pattern of acquired neighbours
  lattice,  // one set, from every R-th line, with zeros past the edge
};

struct Options {
  Extent size;          // of a slice: kx, ky and coils
  Extent kernel{5, 4};  // points, which are odd, and acquired lines, which are even
  double regularization = 0.0005;
  int most_acceleration = kMaxAcceleration;
  std::optional<Extent> calibration;  // kx, ky and coils of a separate block
  Weights weights = Weights::pattern;
  Balance balance = Balance::none;

  [[nodiscard]] std::int64_t sources() const { return size.z * kernel.count(); }
  [[nodiscard]] std::int64_t max_targets() const { return size.z * (most_acceleration - 1); }
  [[nodiscard]] std::int64_t max_entries() const { return sources() * (sources() + max_targets()); }
  // On the device, a separate block follows the slice.
  [[nodiscard]] std::int64_t samples() const {
    return size.count() + (calibration ? calibration->count() : 0);
  }
  [[nodiscard]] std::int64_t max_lines() const { return std::max(size.x, size.y); }
  [[nodiscard]] std::int64_t max_fits() const {
    return calibration.value_or(size).count() / size.z;
  }
  // One for each fit if they are balanced, and otherwise 1, since no buffer may be empty.
  [[nodiscard]] std::int64_t max_fit_factors() const {
    return balance == Balance::none ? 1 : max_fits();
  }
};

// Both throw `bad_input`.
void require_valid_kernel(const Extent& kernel);
void require_valid(const Options& options);

}  // namespace triptych::grappa
