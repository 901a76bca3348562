// The grey level that makes a modulator's pixel delay the light by a given phase.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/common/inputs.hpp"

namespace triptych::hologram {

class LookUpTable {
 public:
  // 256 levels, evenly over 2π.
  LookUpTable();
  // Pairs of grey and phase, or else a grey level for each of any number of even steps from 0 to
  // just under 2π. Throws `bad_input`.
  explicit LookUpTable(const NumberTable& table);
  static std::vector<ColumnSpec> columns();

  [[nodiscard]] std::span<const float> levels() const { return levels_; }
  // The grey level of the nearest phase step.
  [[nodiscard]] std::uint8_t grey(float radians) const;

 private:
  std::vector<float> levels_;
};

}  // namespace triptych::hologram
