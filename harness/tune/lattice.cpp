#include "harness/tune/lattice.hpp"

#include <algorithm>
#include <array>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

// How many sides values such as "16x8" have. A word, or a number such as 0x10, has one.
std::size_t count_sides(const std::vector<std::string>& values) {
  const std::size_t sides = split(values.at(0), 'x').size();
  const auto is_extent = [&](const std::string& value) {
    const std::vector<std::string> pieces = split(value, 'x');
    return pieces.size() == sides && std::ranges::all_of(pieces, [](const std::string& piece) {
             return to_number(piece) >= 1;
           });
  };
  return sides <= 3 && std::ranges::all_of(values, is_extent) ? sides : 1;
}

std::string side_of(const std::string& value, std::optional<std::size_t> side) {
  return side ? split(value, 'x').at(*side) : value;
}

std::vector<Axis> axes_through(const std::vector<std::string>& knobs,
                               const std::vector<Settings>& points) {
  std::vector<Axis> axes;
  for (const std::string& knob : knobs) {
    Axis& axis = axes.emplace_back(Axis{knob});
    for (const Settings& point : points) add_once(axis.values, point.text(knob));
  }
  return axes;
}

}  // namespace

Lattice::Lattice(const std::vector<Axis>& axes) {
  constexpr std::array kSideNames{" x", " y", " z"};
  for (const auto& [knob, values] : axes) {
    const std::size_t sides = count_sides(values);
    for (std::size_t side = 0; side < sides; ++side) {
      Dimension dimension = sides == 1 ? Dimension{knob, std::nullopt, knob}
                                       : Dimension{knob, side, knob + kSideNames.at(side)};
      for (const std::string& value : values)
        add_once(dimension.values, side_of(value, dimension.side));
      std::ranges::stable_sort(dimension.values, {}, [](const std::string& value) {
        return to_number(value).value_or(0);
      });
      dimensions_.push_back(std::move(dimension));
    }
  }
}

Lattice::Lattice(const std::vector<std::string>& knobs, const std::vector<Settings>& points)
    : Lattice(axes_through(knobs, points)) {}

std::vector<int> Lattice::place(const Settings& point) const {
  std::vector<int> steps;
  for (const Dimension& dimension : dimensions_) {
    const std::string value = side_of(point.text(dimension.knob), dimension.side);
    steps.push_back(std::ranges::find(dimension.values, value) - dimension.values.begin());
  }
  return steps;
}

}  // namespace triptych
