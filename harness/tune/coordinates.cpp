#include "harness/tune/coordinates.hpp"

#include <cmath>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

std::vector<Axis> axes_with(std::vector<Axis> axes, const Settings& start) {
  for (Axis& axis : axes) add_once(axis.values, start.text(axis.name));
  return axes;
}

}  // namespace

Coordinates::Coordinates(const KnobSpace& space, const Settings& start)
    : space_(space), lattice_(axes_with(space.axes(), start)) {
  for (const Lattice::Dimension& along : lattice_.dimensions()) {
    const Axis* axis = find_axis(space.axes(), along.knob);
    Dimension dimension{static_cast<std::size_t>(axis - space.axes().data())};
    for (const std::string& value : axis->values)
      dimension.by_value.push_back(of(start.with({{axis->name, value}}))[dimensions_.size()]);
    dimensions_.push_back(std::move(dimension));
  }
}

Point Coordinates::of(std::size_t candidate) const {
  const KnobSpace::Place place = space_.place(candidate);
  Point point(dimensions_.size());
  for (std::size_t i = 0; i < point.size(); ++i)
    point[i] = dimensions_[i].by_value[place[dimensions_[i].axis]];
  return point;
}

Point Coordinates::of(const Settings& knobs) const {
  const std::vector<int> steps = lattice_.place(knobs);
  return {steps.begin(), steps.end()};
}

double steps_between(const Point& a, const Point& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) squares += std::pow(a[i] - b[i], 2);
  return std::sqrt(squares);
}

}  // namespace triptych
