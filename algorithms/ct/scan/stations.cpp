#include "algorithms/ct/scan/stations.hpp"

#include <algorithm>
#include <cmath>

namespace triptych::ct {
namespace {

constexpr double kWholeTurn = 2 * std::numbers::pi;

std::vector<AngleGroup> one_for_each_view(const std::vector<double>& degrees) {
  std::vector<AngleGroup> groups;
  for (std::size_t view = 0; view < degrees.size(); ++view) {
    groups.push_back(
        {.angle = std::remainder(degrees[view], 360) / 360 * kWholeTurn, .views = {view}});
  }
  std::ranges::stable_sort(groups, {}, &AngleGroup::angle);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const bool last = i + 1 == groups.size();
    const double next = last ? groups.front().angle + kWholeTurn : groups[i + 1].angle;
    groups[i].gap_after = next - groups[i].angle;
  }
  std::ranges::rotate(groups, std::ranges::max_element(groups, {}, &AngleGroup::gap_after) + 1);
  return groups;
}

}  // namespace

// Views are grouped if they are less than a twentieth of the mean gap apart.
std::vector<AngleGroup> group_by_angle(const std::vector<double>& degrees) {
  const std::vector<AngleGroup> singles = one_for_each_view(degrees);
  const double arc = kWholeTurn - singles.back().gap_after;
  const double jitter = std::max(arc / static_cast<double>(singles.size()) / 20, 1e-8);
  std::vector<AngleGroup> groups{{.angle = singles.front().angle}};
  for (const AngleGroup& single : singles) {
    if (const AngleGroup& last = groups.back(); last.gap_after > jitter) {
      groups.push_back({.angle = last.angle + last.gap_after});
    }
    groups.back().gap_after += single.gap_after;
    groups.back().views.push_back(single.views.front());
  }
  return groups;
}

double widest_even_gap(const std::vector<AngleGroup>& groups) {
  std::vector<double> gaps(groups.size());
  std::ranges::transform(groups, gaps.begin(), &AngleGroup::gap_after);
  std::ranges::sort(gaps);
  return 2.5 * gaps[(gaps.size() - 1) / 2];
}

bool is_whole_turn(const std::vector<AngleGroup>& groups, double bridged) {
  return groups.back().gap_after <= std::max(widest_even_gap(groups), bridged);
}

}  // namespace triptych::ct
