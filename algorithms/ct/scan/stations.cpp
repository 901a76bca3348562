#include "algorithms/ct/scan/stations.hpp"

#include <algorithm>
#include <cmath>

namespace triptych::ct {
namespace {

constexpr double kWholeTurn = 2 * std::numbers::pi;

std::vector<Station> one_for_each_view(const std::vector<double>& degrees) {
  std::vector<Station> stations;
  for (std::size_t view = 0; view < degrees.size(); ++view) {
    stations.push_back(
        {.angle = std::remainder(degrees[view], 360) / 360 * kWholeTurn, .views = {view}});
  }
  std::ranges::stable_sort(stations, {}, &Station::angle);
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const bool last = i + 1 == stations.size();
    const double next = last ? stations.front().angle + kWholeTurn : stations[i + 1].angle;
    stations[i].gap_after = next - stations[i].angle;
  }
  std::ranges::rotate(stations, std::ranges::max_element(stations, {}, &Station::gap_after) + 1);
  return stations;
}

}  // namespace

// Views stand together if they are less than a twentieth of the mean gap apart.
std::vector<Station> stations_of(const std::vector<double>& degrees) {
  const std::vector<Station> singles = one_for_each_view(degrees);
  const double arc = kWholeTurn - singles.back().gap_after;
  const double jitter = std::max(arc / static_cast<double>(singles.size()) / 20, 1e-8);
  std::vector<Station> stations{{.angle = singles.front().angle}};
  for (const Station& single : singles) {
    if (const Station& last = stations.back(); last.gap_after > jitter) {
      stations.push_back({.angle = last.angle + last.gap_after});
    }
    stations.back().gap_after += single.gap_after;
    stations.back().views.push_back(single.views.front());
  }
  return stations;
}

double widest_even_gap(const std::vector<Station>& stations) {
  std::vector<double> gaps(stations.size());
  std::ranges::transform(stations, gaps.begin(), &Station::gap_after);
  std::ranges::sort(gaps);
  return 2.5 * gaps[(gaps.size() - 1) / 2];
}

bool is_whole_turn(const std::vector<Station>& stations, double bridged) {
  return stations.back().gap_after <= std::max(widest_even_gap(stations), bridged);
}

}  // namespace triptych::ct
