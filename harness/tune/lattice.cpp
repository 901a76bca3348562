#include "harness/tune/lattice.hpp"

#include <algorithm>
#include <array>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

// Splits "16x8" into its sides. A word is not split, even if it contains an x.
std::vector<std::string> sides_of(const std::string& value) {
  const std::vector<std::string> sides = split(value, 'x');
  return to_number(sides.front()) ? sides : std::vector{value};
}

}  // namespace

Lattice::Lattice(const std::vector<std::string>& knobs, const std::vector<Settings>& points) {
  constexpr std::array kSideNames{" x", " y", " z"};
  for (const std::string& knob : knobs) {
    const std::size_t sides = sides_of(points.at(0).text(knob)).size();
    for (std::size_t side = 0; side < sides; ++side) {
      Dimension dimension{knob, side, sides == 1 ? knob : knob + kSideNames.at(side)};
      for (const Settings& point : points) {
        add_once(dimension.values, sides_of(point.text(knob)).at(side));
      }
      std::ranges::stable_sort(dimension.values, {}, [](const std::string& value) {
        return to_number(value).value_or(0);
      });
      dimensions_.push_back(std::move(dimension));
    }
  }
}

std::vector<int> Lattice::place(const Settings& point) const {
  std::vector<int> steps;
  for (const Dimension& dimension : dimensions_) {
    const std::string value = sides_of(point.text(dimension.knob)).at(dimension.side);
    steps.push_back(std::ranges::find(dimension.values, value) - dimension.values.begin());
  }
  return steps;
}

}  // namespace triptych
