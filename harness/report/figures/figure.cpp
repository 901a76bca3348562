#include "harness/report/figures/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "backends/support/text.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

// A number, or the side of a square or cube.
std::optional<double> as_quantity(const std::string& value) {
  if (!has_equal_sides(value)) return std::nullopt;
  return to_number(split(value, 'x').front());
}

void place_ticks(const Study& study, const std::vector<Settings>& along, const std::string& axis,
                 Figure& figure) {
  const bool has_quantities = std::ranges::all_of(along, [&](const Settings& position) {
    return as_quantity(position.text(axis)).has_value();
  });
  figure.numeric_x = along.size() > 1 && has_quantities;
  for (const Settings& position : along) {
    const std::string& value = position.text(axis);
    const auto index = static_cast<double>(figure.ticks.size());
    figure.ticks.push_back({value_label(study, axis, value),
                            figure.numeric_x ? as_quantity(value).value_or(0) : index});
  }
}

void divide(std::vector<Marker>& markers, double divisor) {
  for (Marker& marker : markers) {
    marker.value /= divisor;
    marker.spread /= divisor;
    if (marker.interval) marker.interval = marker.interval->over(divisor);
    for (double& part : marker.parts) part /= divisor;
  }
}

// The rest of `compute` is stacked right after the algorithm's own stages.
std::vector<std::string> stacked_stages(const PlotSpec& spec, const Algorithm& algorithm) {
  std::vector<std::string> stages = spec.stages;
  const auto last_own = std::find_first_of(
      stages.rbegin(), stages.rend(), algorithm.own_stages.begin(), algorithm.own_stages.end());
  if (last_own != stages.rend()) stages.insert(last_own.base(), kRestOfCompute);
  return stages;
}

// The stage that a stack makes up, or empty. Its parts may overlap, or be timed in a further run
// with stamps between them, so their sum can exceed it.
std::string whole_of(const std::vector<std::string>& stages) {
  const auto has = [&](const char* stage) { return contains(stages, stage); };
  if (has("startup") || has("setup") || !(has("compute") || has(kRestOfCompute))) return "";
  if (has("upload") != has("download")) return "";
  return has("upload") ? "total" : "compute";
}

class Tracer {
 public:
  Tracer(const Findings& findings, const PlotSpec& spec, const std::vector<Settings>& points)
      : findings_(findings),
        spec_(spec),
        along_(distinct(points, {spec.x})),
        stages_(stacked_stages(spec, *findings.study.algorithm)) {}

  [[nodiscard]] const std::vector<Settings>& along() const { return along_; }
  [[nodiscard]] const std::vector<std::string>& stages() const { return stages_; }

  // Times are in milliseconds, or relative to the curve's best.
  [[nodiscard]] std::vector<Marker> trace(const std::vector<Settings>& points,
                                          const Source& source) const {
    std::vector<Marker> markers;
    for (const Settings& point : points) {
      std::optional<Marker> marker = stages_.empty() ? mark(point, source) : stack(point, source);
      if (!marker) continue;
      marker->tick = std::ranges::find(along_, point.only({spec_.x})) - along_.begin();
      marker->backend = findings_.study.series_of(point).backend;
      markers.push_back(*marker);
    }
    if (spec_.relative && !markers.empty()) {
      divide(markers, std::ranges::min(markers, {}, &Marker::value).value);
    }
    return markers;
  }

 private:
  [[nodiscard]] std::optional<Marker> mark(const Settings& point, const Source& source) const {
    const Shown shown = findings_.show(point, spec_, source);
    const bool may_be_zero = !spec_.figure.empty() && !spec_.relative;
    if (!shown.ok() || (shown.value <= 0 && !may_be_zero)) return std::nullopt;
    Marker marker{0, shown.value, shown.spread, shown.interval, shown.caveats};
    if (spec_.against.empty()) return marker;
    const Shown error =
        findings_.show(point, {.stage = spec_.stage, .figure = spec_.against}, source);
    marker.error = error.value;
    return error.ok() ? std::optional(marker) : std::nullopt;
  }

  [[nodiscard]] Shown time_of(const std::string& stage, const Settings& point,
                              const Source& source) const {
    return findings_.show(point, {.stage = stage, .per = spec_.per}, source);
  }

  [[nodiscard]] double rest_of_compute(const Settings& point, const Source& source) const {
    double rest = time_of("compute", point, source).value;
    for (const std::string& stage : findings_.study.algorithm->own_stages) {
      if (contains(stages_, stage)) rest -= time_of(stage, point, source).value;
    }
    return std::max(rest, 0.0);
  }

  // The ends of the sum's interval are the sums of the stages' ends.
  [[nodiscard]] std::optional<Marker> stack(const Settings& point, const Source& source) const {
    Marker sum{};
    Interval ends;
    for (const std::string& stage : stages_) {
      const Shown part = stage == kRestOfCompute ? Shown{.value = rest_of_compute(point, source)}
                                                 : time_of(stage, point, source);
      const Interval own = extent_of(part.value, part.interval);
      sum.parts.push_back(part.value);
      sum.value += part.value;
      ends = {ends.low + own.low, ends.high + own.high};
      sum.caveats = sum.caveats | part.caveats;
    }
    sum.caveats = sum.caveats | time_of("compute", point, source).caveats;
    if (ends.high > ends.low) sum.interval = ends;
    const std::string whole = whole_of(stages_);
    const Shown measured = whole.empty() ? Shown{} : time_of(whole, point, source);
    sum.whole_ms = measured.ok() ? measured.value : sum.value;
    return sum.value > 0 ? std::optional(sum) : std::nullopt;
  }

  const Findings& findings_;
  const PlotSpec& spec_;
  std::vector<Settings> along_;
  std::vector<std::string> stages_;
};

std::vector<Curve> trace_curves(const Findings& findings, const PlotSpec& spec,
                                const std::vector<Settings>& points, const Tracer& tracer) {
  const std::vector<Source> sources = findings.sources(spec.published);
  const std::vector<Settings> positions = distinct(points, spec.curves);
  std::vector<Curve> curves;
  for (int machine = 0; machine < std::ssize(sources); ++machine) {
    const Source& source = sources[machine];
    for (int position = 0; position < std::ssize(positions); ++position) {
      const std::string label = position_label(findings.study, positions[position]);
      Curve curve{join({label, source.label}, ", "), position, machine, !source.card.empty()};
      for (const Settings& panel : distinct(points, spec.panels)) {
        curve.panels.push_back(
            tracer.trace(points_at(points, positions[position].with(panel)), source));
      }
      if (!std::ranges::all_of(curve.panels, &std::vector<Marker>::empty)) curves.push_back(curve);
    }
  }
  return curves;
}

void use_best_unit(Figure& figure) {
  const TimeUnit unit = unit_for(std::ranges::max(figure.markers(), {}, &Marker::value).value);
  for (Curve& curve : figure.curves) {
    for (std::vector<Marker>& panel : curve.panels) divide(panel, unit.ms);
  }
  figure.value_label += fmt::format(" ({})", unit.name);
}

void label_values(const PlotSpec& spec, Figure& figure) {
  figure.value_label = spec.stages.empty() ? shown_label(spec, spec.stage)
                                           : join({"time", join(spec.per, " / ")}, " / ");
  if (spec.relative) {
    figure.value_label += " over the curve's best";
  } else if (figure.is_speedup) {
    figure.value_label =
        fmt::format("speed-up over {}, in {}", spec.speedup_over, stage_label(spec.stage));
  } else if (spec.figure.empty()) {
    use_best_unit(figure);
  }
}

bool errors_differ_in(std::size_t panel, const Figure& figure) {
  std::set<double> errors;
  for (const Curve& curve : figure.curves) {
    for (const Marker& marker : curve.panels[panel]) errors.insert(marker.error);
  }
  return errors.size() > 1 && *errors.rbegin() > 1.01 * *errors.begin();
}

// An optional plot is left out where it would only repeat another.
bool is_informative(const Figure& figure, const PlotSpec& spec) {
  if (!spec.against.empty()) {
    const auto panels = std::views::iota(std::size_t{0}, figure.curves.front().panels.size());
    return std::ranges::any_of(panels, [&](std::size_t p) { return errors_differ_in(p, figure); });
  }
  if (spec.stages.empty()) return true;
  return std::ranges::any_of(figure.markers(), [](const Marker& marker) {
    return std::ranges::max(marker.parts) < 0.99 * marker.value;
  });
}

}  // namespace

std::optional<Backend> Curve::backend() const {
  std::set<Backend> backends;
  for (const std::vector<Marker>& panel : panels) {
    for (const Marker& marker : panel) backends.insert(marker.backend);
  }
  return backends.size() == 1 ? std::optional(*backends.begin()) : std::nullopt;
}

std::vector<Marker> Figure::markers() const {
  std::vector<Marker> all;
  for (const Curve& curve : curves) {
    for (const std::vector<Marker>& panel : curve.panels) {
      all.insert(all.end(), panel.begin(), panel.end());
    }
  }
  return all;
}

Figure make_figure(const Findings& findings, const PlotSpec& spec) {
  const Study& study = findings.study;
  const std::vector<Settings> points = study.points(spec.where);
  const Tracer tracer(findings, spec, points);
  AxisNames shown = spec.panels;
  shown.push_back(spec.x);
  shown.insert(shown.end(), spec.curves.begin(), spec.curves.end());

  Figure figure{.name = study.name + "-" + spec.name,
                .style = spec.style,
                .caption = {.title = spec.title + (study.scale == "quick" ? " (quick scale)" : ""),
                            .subtitle = fixed_label(study, points, shown),
                            .hardware = "Measured on " + join(findings.devices(points), "; ")},
                .x_name = spec.x == kSeriesAxis ? "" : spec.x,
                .x_label = axis_label(study, spec.x),
                .error_label = spec.against,
                .relative = spec.relative,
                .is_speedup = !spec.speedup_over.empty(),
                .stages = tracer.stages(),
                .whole_stage = whole_of(tracer.stages()),
                .curves = trace_curves(findings, spec, points, tracer)};
  if (figure.curves.empty() || figure.curves.front().published) return {};
  if (spec.is_optional && !is_informative(figure, spec)) return {};

  place_ticks(study, tracer.along(), spec.x, figure);
  for (const Settings& panel : distinct(points, spec.panels)) {
    figure.panels.push_back(position_label(study, panel));
  }
  label_values(spec, figure);
  return figure;
}

}  // namespace triptych
