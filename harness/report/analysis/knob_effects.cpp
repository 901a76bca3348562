#include "harness/report/analysis/knob_effects.hpp"

#include <algorithm>
#include <map>

#include "harness/measure/statistics.hpp"

namespace triptych {
namespace {

std::vector<double> ratios_along(const std::string& knob,
                                 const std::vector<HeatMap::Candidate>& candidates) {
  std::map<Settings::Values, std::vector<double>> times_by_others;
  for (const HeatMap::Candidate& candidate : candidates) {
    Settings others = candidate.knobs;
    others.erase(knob);
    if (candidate.ms > 0) times_by_others[others.values()].push_back(candidate.ms);
  }
  std::vector<double> ratios;
  for (const auto& [others, times] : times_by_others) {
    if (times.size() > 1) ratios.push_back(std::ranges::max(times) / std::ranges::min(times));
  }
  return ratios;
}

}  // namespace

std::vector<KnobEffect> find_knob_effects(const std::vector<std::string>& knobs,
                                          const std::vector<HeatMap::Candidate>& candidates) {
  std::vector<KnobEffect> effects;
  for (const std::string& knob : knobs) {
    const std::vector<double> ratios = ratios_along(knob, candidates);
    if (!ratios.empty())
      effects.push_back({knob, ratios.size(), median_of(ratios), std::ranges::max(ratios)});
  }
  std::ranges::stable_sort(effects, std::greater(), &KnobEffect::typical_ratio);
  return effects;
}

}  // namespace triptych
