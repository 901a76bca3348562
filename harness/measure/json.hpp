// Measurements as JSON, for a worker's messages and a tuning's journal.
#pragma once

#include <nlohmann/json.hpp>

#include "algorithms/common/settings.hpp"
#include "harness/measure/measurement.hpp"

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& text, const std::optional<Value>& value) {
    text = value ? json(*value) : json();
  }
  static void from_json(const json& text, std::optional<Value>& value) {
    value = text.is_null() ? std::nullopt : std::optional(text.get<Value>());
  }
};

namespace triptych {

inline void to_json(nlohmann::json& json, const Settings& settings) {
  json = settings.values();
}

inline void from_json(const nlohmann::json& json, Settings& settings) {
  for (const auto& [name, text] : json.items()) settings.set(name, text);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Clocks, core_mhz, memory_mhz, throttles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Footprint, registers, occupancy, spill_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interval, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, median_ms, spread_ms, samples, interval, rounds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, status, stages, error, quality, work, rates,
                                   footprints, clocks, energy_mj, note)

}  // namespace triptych
