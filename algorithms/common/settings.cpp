#include "algorithms/common/settings.hpp"

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {

const std::string& Settings::text(const std::string& name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw failure("the setting '" + name + "' has no value");
  return found->second;
}

std::int64_t Settings::integer(const std::string& name) const {
  return std::stoll(text(name));
}

double Settings::number(const std::string& name) const {
  return parse_number(text(name));
}

Extent Settings::extent(const std::string& name) const {
  std::vector<std::string> sides = split(text(name), 'x');
  sides.resize(3, "1");
  return {std::stoll(sides[0]), std::stoll(sides[1]), std::stoll(sides[2])};
}

std::vector<double> Settings::sides(const std::string& name, int count) const {
  std::vector<double> sides;
  for (const std::string& side : split(text(name), 'x')) sides.push_back(parse_number(side));
  const double first = sides.front();
  sides.resize(count, first);
  return sides;
}

Settings Settings::with(const Settings& overrides) const {
  Settings merged = *this;
  for (const auto& [name, text] : overrides.values_) merged.set(name, text);
  return merged;
}

Settings Settings::only(const std::vector<std::string>& names) const {
  Settings chosen;
  for (const std::string& name : names) {
    if (has(name)) chosen.set(name, text(name));
  }
  return chosen;
}

std::string to_string(const Settings& settings) {
  std::vector<std::string> pairs;
  for (const auto& [name, text] : settings.values()) pairs.push_back(join({name, text}, "="));
  return join(pairs, " ");
}

}  // namespace triptych
