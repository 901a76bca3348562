#include "harness/report/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "algorithms/text.hpp"
#include "harness/measure/case.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

// A number, or the side of a square or cube.
std::optional<double> as_quantity(const std::string& value) {
  const std::vector<std::string> sides = split(value, 'x');
  if (std::ranges::count(sides, sides.front()) != std::ssize(sides)) return std::nullopt;
  return to_number(sides.front());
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

class Tracer {
 public:
  Tracer(const Findings& findings, const PlotSpec& spec, const std::vector<Settings>& points)
      : findings_(findings), spec_(spec), along_(distinct(points, {spec.x})) {}

  [[nodiscard]] const std::vector<Settings>& along() const { return along_; }

  // In milliseconds, or as shares of the best. `card` is empty for our own times.
  [[nodiscard]] std::vector<Marker> trace(const std::vector<Settings>& points,
                                          const std::string& card) const {
    std::vector<Marker> markers;
    for (const Settings& point : points) {
      const Reading ours = findings_.read(point, spec_.stage);
      const double ms =
          card.empty() ? ours.ms : findings_.published.ms(findings_.study, point, card).value_or(0);
      const std::size_t tick = std::ranges::find(along_, point.only({spec_.x})) - along_.begin();
      if (ms > 0) markers.push_back({tick, ms, card.empty() && ours.extrapolated});
    }
    if (spec_.relative && !markers.empty()) {
      const double best = std::ranges::min(markers, {}, &Marker::value).value;
      for (Marker& marker : markers) marker.value /= best;
    }
    return markers;
  }

 private:
  const Findings& findings_;
  const PlotSpec& spec_;
  std::vector<Settings> along_;
};

// A variant keeps its colour from plot to plot, wherever each curve is a different one.
std::vector<int> choose_colours(const Study& study, const std::vector<Settings>& positions) {
  constexpr int kBlue = 3;
  std::vector<int> by_variant;
  std::vector<int> in_turn;
  for (const Settings& position : positions) {
    in_turn.push_back(kBlue + 3 * static_cast<int>(in_turn.size()));
    if (!position.has(kSeriesAxis)) continue;
    const Series& series = study.series_of(position);
    const std::vector<Variant>& variants = study.algorithm->variants;
    const Variant* variant = find_variant(*study.algorithm, series.backend, series.variant);
    if (variant != nullptr) add_once(by_variant, static_cast<int>(variant - variants.data()));
  }
  return by_variant.size() == positions.size() ? by_variant : in_turn;
}

std::vector<Curve> trace_curves(const Findings& findings, const PlotSpec& spec,
                                const std::vector<Settings>& points, const Tracer& tracer) {
  std::vector<std::string> cards{""};
  if (spec.published) std::ranges::copy(findings.published.cards(), std::back_inserter(cards));
  const std::vector<Settings> positions = distinct(points, spec.curves);
  const std::vector<int> colours = choose_colours(findings.study, positions);

  std::vector<Curve> curves;
  for (int card = 0; card < std::ssize(cards); ++card) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const std::string label = position_label(findings.study, positions[i]);
      Curve curve{.label = join({label, cards[card]}, ", "), .colour = colours[i], .card = card};
      for (const Settings& panel : distinct(points, spec.panels)) {
        curve.panels.push_back(
            tracer.trace(points_at(points, positions[i].with(panel)), cards[card]));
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
    for (std::vector<Marker>& panel : curve.panels) {
      for (Marker& marker : panel) marker.value /= unit.ms;
    }
  }
  return unit.name;
}

}  // namespace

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
  if (figure.curves.empty() || figure.curves.front().card != 0) return {};

  place_ticks(study, tracer.along(), spec.x, figure);
  for (const Settings& panel : distinct(points, spec.panels)) {
    figure.panels.push_back(position_label(study, panel));
  }
  figure.value_label = spec.relative
                           ? stage_label(spec.stage) + " over the curve's best"
                           : fmt::format("{} ({})", stage_label(spec.stage), to_best_unit(figure));
  return figure;
}

}  // namespace triptych
