#include "harness/report/analysis/findings.hpp"

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/results/run_folder.hpp"
#include "harness/studies/parser/study_file.hpp"

namespace triptych {
namespace {

// startup + setup + total. The ends of the interval are the sums of the three stages' ends.
Reading read_whole(const std::vector<Row>& rows) {
  Reading whole = read_stage(rows, "total");
  whole.ms = 0;
  whole.spread_ms = 0;
  Interval interval;
  for (const char* stage : {"total", "startup", "setup"}) {
    Reading part = read_stage(rows, stage);
    if (!part.ok()) return part;
    if (part.ms <= 0) continue;
    whole.ms += part.ms;
    whole.spread_ms += part.spread_ms;
    interval.low += part.ms / (1 + part.sampling_uncertainty().below);
    interval.high += part.ms * (1 + part.sampling_uncertainty().above);
  }
  whole.interval = interval;
  return whole;
}

Shown show_measured(const Measured& run, const Settings& point, const Exhibit& exhibit) {
  const Reading time = run.read(point, exhibit.stage);
  if (exhibit.figure.empty() || !time.ok())
    return {time.status, time.ms, time.spread_ms, time.caveats(), time.confidence_interval()};
  const std::optional<double> figure = run.figure(point, exhibit.figure);
  return figure ? Shown{"ok", *figure} : Shown{};
}

Shown show_published(const Published::Figure* published, const Exhibit& exhibit) {
  if (published == nullptr) return {};
  if (exhibit.figure.empty()) return {"ok", 1000 * published->seconds};
  const auto figure = published->quality.find(exhibit.figure);
  return figure != published->quality.end() ? Shown{"ok", figure->second} : Shown{};
}

Uncertainty uncertainty_of(const Shown& time) {
  if (!time.interval) return {};
  return {time.value / time.interval->low - 1, time.interval->high / time.value - 1};
}

Shown speedup_of(const Shown& time, const Shown& baseline) {
  if (!time.ok()) return time;
  if (!baseline.ok() || baseline.value <= 0 || time.value <= 0) return {};
  const double ratio = baseline.value / time.value;
  Shown speedup{.status = "ok", .value = ratio, .caveats = time.caveats | baseline.caveats};
  if (time.interval && baseline.interval) {
    const auto [below, above] =
        uncertainty_of_ratio(uncertainty_of(baseline), uncertainty_of(time));
    speedup.interval = {ratio / (1 + below), ratio * (1 + above)};
  }
  return speedup;
}

Findings read_definition(const SharedTable& table, const std::string& scale,
                         const std::vector<Algorithm>& algorithms) {
  const std::string& name = table.record.name;
  const Path folder = table.runs.front()->folders_with(name).front();
  StudyFile file = find_study(study_path(folder, name));
  file.stored_algorithm = table.record.algorithm;
  Findings findings{.study = parse_study(file, scale, algorithms)};
  const Path published = published_path(folder, name);
  if (scale == "full" && !findings.study.published_file.empty()) {
    const std::string csv = read_text(published);
    findings.published =
        within(published.string(), [&] { return Published(csv, *findings.study.algorithm); });
  }
  return findings;
}

}  // namespace

const std::vector<Row>* Measured::find(const Settings& point) const {
  const auto found = rows.find(to_string(point));
  return found == rows.end() ? nullptr : &found->second;
}

Reading Measured::read(const Settings& point, const std::string& stage) const {
  const std::vector<Row>* found = find(point);
  if (found == nullptr) return {};
  return stage == kWholeStage ? read_whole(*found) : read_stage(*found, stage);
}

std::optional<double> Measured::figure(const Settings& point, const std::string& column) const {
  const std::vector<Row>* found = find(point);
  return found == nullptr ? std::nullopt : to_number(cell(found->front(), column));
}

// A run of format 1 has no limits, but its briefest cases were seldom throttled.
double Measured::full_core_mhz() const {
  double mhz = 0;
  for (const auto& [backend, device] : machine.devices) {
    mhz = std::max<double>(mhz, device.limits.core_mhz);
  }
  if (mhz > 0) return mhz;
  for (const auto& [point, own] : rows) mhz = std::max(mhz, read_stage(own, "compute").core_mhz);
  return mhz;
}

std::vector<Source> Findings::sources(bool with_published) const {
  std::vector<Source> all;
  for (const Measured& run : runs) all.push_back({.label = run.name, .run = &run});
  if (!with_published) return all;
  for (const std::string& card : published.cards()) all.push_back({.label = card, .card = card});
  return all;
}

Shown Findings::show(const Settings& point, const Exhibit& exhibit, const Source& source) const {
  if (!exhibit.speedup_over.empty()) {
    const Exhibit times{.stage = exhibit.stage, .figure = exhibit.figure};
    const Settings baseline = point.with({{kSeriesAxis, exhibit.speedup_over}});
    Shown speedup = speedup_of(show(point, times, source), show(baseline, times, source));
    if (point == baseline) speedup.interval.reset();
    return speedup;
  }
  Shown shown =
      source.run != nullptr
          ? show_measured(*source.run, point, exhibit)
          : show_published(published.find(study, point, exhibit.stage, source.card), exhibit);
  for (const std::string& count : exhibit.per) {
    shown.value /= point.number(count);
    shown.spread /= point.number(count);
    if (shown.interval) shown.interval = shown.interval->over(point.number(count));
  }
  return shown;
}

std::vector<std::string> Findings::devices(const std::vector<Settings>& points) const {
  std::vector<std::string> names;
  for (const Measured& run : runs) {
    const std::string owner = run.name.empty() ? "" : " (" + run.name + ")";
    for (const Settings& point : points) {
      const std::vector<Row>* rows = run.find(point);
      if (rows != nullptr) add_once(names, cell(rows->front(), "device") + owner);
    }
  }
  return names;
}

Measured start_reading(const SharedTable& table, const StoredRun& run) {
  return {.name = table.runs.size() > 1 ? run.name() : "", .machine = run.manifest().machine};
}

Findings read_study(const SharedTable& table, const std::vector<Algorithm>& algorithms) {
  const std::string& name = table.record.name;
  Findings findings = read_definition(table, table.record.scale, algorithms);
  for (const StoredRun* run : table.runs) {
    Measured& measured = findings.runs.emplace_back(start_reading(table, *run));
    const ResultTable results = run->table(name);
    for (const Path& folder : run->folders_with(name)) {
      for (const Row& point : read_csv(points_path(folder, name)).rows) {
        const std::vector<Row>* rows = results.find(point);
        if (rows != nullptr) measured.rows[cell(point, "point")] = *rows;
      }
    }
  }
  return findings;
}

Findings read_publication(const SharedTable& table, const std::vector<Algorithm>& algorithms) {
  return read_definition(table, "full", algorithms);
}

}  // namespace triptych
