#include "harness/studies/rivals.hpp"

#include <algorithm>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

std::string label_of_series(const Study& study, Backend backend, const std::string& variant) {
  const auto found = std::ranges::find_if(study.series, [&](const Series& series) {
    return series.backend == backend && series.variant == variant &&
           !series.settings.has("threads");
  });
  return found == study.series.end() ? "" : found->label;
}

void add_rivals_in_table(const TableSpec& table, const Study& study,
                         std::vector<std::vector<Settings>>& rivals) {
  const std::vector<Settings> points = study.points(table.where);
  AxisNames fixed = table.split;
  if (distinct(points, table.columns).size() > 1) {
    fixed.insert(fixed.end(), table.rows.begin(), table.rows.end());
  }
  for (const Settings& position : distinct(points, fixed)) {
    rivals.push_back(points_at(points, position));
  }
  if (table.speedup_over.empty()) return;
  for (const Settings& point : points) {
    rivals.push_back({point, point.with({{kSeriesAxis, table.speedup_over}})});
  }
}

}  // namespace

std::vector<Pair> pairs_of(const Claim& claim, const Study& study) {
  std::vector<Pair> pairs;
  for (const Settings& point : study.points(claim.where)) {
    const Pair pair{point.with(claim.time_of), point.with(claim.over)};
    if (pair.above != pair.below || !claim.is_ratio()) add_once(pairs, pair);
  }
  return pairs;
}

std::vector<Pair> with_compute_shaders(std::vector<Pair> pairs, const Study& study) {
  const std::string compute = label_of_series(study, Backend::gl, "plain");
  for (Pair& pair : pairs) {
    for (Settings* point : {&pair.above, &pair.below}) {
      if (study.series_of(*point).variant == "fragment") point->set(kSeriesAxis, compute);
    }
  }
  return pairs;
}

std::vector<Pair> with_tuned_cpu(std::vector<Pair> pairs, const Study& study) {
  const std::string tuned = label_of_series(study, Backend::cpu, "tuned");
  const auto is_on_cpu = [&](const Settings& point) {
    return study.series_of(point).backend == Backend::cpu;
  };
  for (Pair& pair : pairs) {
    if (is_on_cpu(pair.above) == is_on_cpu(pair.below)) continue;
    (is_on_cpu(pair.above) ? pair.above : pair.below).set(kSeriesAxis, tuned);
  }
  return pairs;
}

std::vector<Pair> judged_pairs(const Study& study) {
  std::vector<Pair> all;
  for (const Claim& claim : study.claims) {
    const std::vector<Pair> own = pairs_of(claim, study);
    for (const auto& pairs : {own, with_compute_shaders(own, study), with_tuned_cpu(own, study)}) {
      all.insert(all.end(), pairs.begin(), pairs.end());
    }
  }
  return all;
}

std::vector<std::vector<Settings>> rival_points(const Study& study) {
  std::vector<std::vector<Settings>> rivals;
  for (const Pair& pair : judged_pairs(study)) rivals.push_back({pair.above, pair.below});
  for (const TableSpec& table : study.tables) add_rivals_in_table(table, study, rivals);
  return rivals;
}

}  // namespace triptych
