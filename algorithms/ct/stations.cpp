#include "algorithms/ct/stations.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>

namespace triptych::ct {

std::vector<Station> stations_of(const std::vector<double>& degrees) {
  constexpr double kTurn = 2 * std::numbers::pi;
  constexpr std::int64_t kTicksPerTurn = 360'000'000;  // Angles within a tick are the same.
  std::map<std::int64_t, std::vector<std::size_t>> by_tick;
  for (std::size_t view = 0; view < degrees.size(); ++view) {
    const double turns = std::remainder(degrees[view], 360) / 360 + 1;
    by_tick[std::llround(turns * kTicksPerTurn) % kTicksPerTurn].push_back(view);
  }
  std::vector<Station> stations;
  for (const auto& [tick, views] : by_tick) {
    stations.push_back(
        {.angle = kTurn * static_cast<double>(tick) / kTicksPerTurn, .views = views});
  }
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const bool last = i + 1 == stations.size();
    const double next = last ? stations.front().angle + kTurn : stations[i + 1].angle;
    stations[i].gap_after = next - stations[i].angle;
  }
  std::ranges::rotate(stations, std::ranges::max_element(stations, {}, &Station::gap_after) + 1);
  for (std::size_t i = 1; i < stations.size(); ++i) {
    stations[i].angle = stations[i - 1].angle + stations[i - 1].gap_after;
  }
  return stations;
}

double widest_even_gap(const std::vector<Station>& stations) {
  std::vector<double> gaps(stations.size());
  std::ranges::transform(stations, gaps.begin(), &Station::gap_after);
  std::ranges::sort(gaps);
  return 2.5 * gaps[(gaps.size() - 1) / 2];
}

}  // namespace triptych::ct
