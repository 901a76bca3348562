#include "harness/report/figures/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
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
  figure.numeric_x = along.size() > 1 && std::ranges::all_of(along, [&](const Settings& position) {
                       return as_quantity(position.text(axis)).has_value();
                     });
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
  }
}

class Tracer {
 public:
  Tracer(const Findings& findings, const PlotSpec& spec, const std::vector<Settings>& points)
      : findings_(findings), spec_(spec), along_(distinct(points, {spec.x})) {}

  [[nodiscard]] const std::vector<Settings>& along() const { return along_; }

  // Times are in milliseconds, or relative to the curve's best.
  [[nodiscard]] std::vector<Marker> trace(const std::vector<Settings>& points,
                                          const Source& source) const {
    std::vector<Marker> markers;
    for (const Settings& point : points) {
      const Shown shown = findings_.show(point, spec_, source);
      const std::size_t tick = std::ranges::find(along_, point.only({spec_.x})) - along_.begin();
      if (shown.value <= 0) continue;
      markers.push_back({tick, shown.value, shown.spread, shown.caveats,
                         findings_.study.series_of(point).backend});
    }
    if (spec_.relative && !markers.empty()) {
      divide(markers, std::ranges::min(markers, {}, &Marker::value).value);
    }
    return markers;
  }

 private:
  const Findings& findings_;
  const PlotSpec& spec_;
  std::vector<Settings> along_;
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

// Returns the unit's name.
std::string to_best_unit(Figure& figure) {
  const TimeUnit unit = unit_for(std::ranges::max(figure.markers(), {}, &Marker::value).value);
  for (Curve& curve : figure.curves) {
    for (std::vector<Marker>& panel : curve.panels) divide(panel, unit.ms);
  }
  return unit.name;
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
                .title = spec.title + (study.scale == "quick" ? " (quick scale)" : ""),
                .subtitle = fixed_label(study, points, shown),
                .hardware = "Measured on " + join(findings.devices(points), "; "),
                .x_label = axis_label(study, spec.x),
                .relative = spec.relative,
                .curves = trace_curves(findings, spec, points, tracer)};
  if (figure.curves.empty() || figure.curves.front().published) return {};

  place_ticks(study, tracer.along(), spec.x, figure);
  for (const Settings& panel : distinct(points, spec.panels)) {
    figure.panels.push_back(position_label(study, panel));
  }
  figure.value_label = shown_label(spec, spec.stage);
  if (spec.relative) {
    figure.value_label += " over the curve's best";
  } else if (spec.figure.empty()) {
    figure.value_label += fmt::format(" ({})", to_best_unit(figure));
  }
  return figure;
}

}  // namespace triptych
