#include "harness/cases/axes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMaxCombinations = 100000;

std::vector<std::string> expand_range(const std::string& text) {
  const std::vector<std::string> pieces = split(text, ':');
  if (pieces.size() == 1) return {text};
  if (pieces.size() > 3) throw bad_input(fmt::format("'{}' is not FIRST:LAST:STEP", text));

  const double first = parse_number(trim(pieces[0]));
  const double last = parse_number(trim(pieces[1]));
  const double step = pieces.size() == 3 ? parse_number(trim(pieces[2])) : 1;
  const double steps = std::floor((last - first) / step + 1e-9);  // 0.1:0.3:0.1 ends at 0.3.
  if (step == 0 || steps < 0) {
    throw bad_input(fmt::format("'{}' never reaches its end; a range is FIRST:LAST:STEP", text));
  }
  if (steps >= 10000) throw bad_input(fmt::format("'{}' has more than 10000 values", text));

  std::vector<std::string> values;
  for (int i = 0; i <= steps; ++i) {
    const double value = first + i * step;
    values.push_back(format_number(std::abs(value) < 1e-9 * std::abs(step) ? 0 : value));
  }
  return values;
}

// The settings at each position along `axis` and the axes that advance with it.
std::vector<Settings> positions(const Axis& axis, const std::vector<Axis>& axes,
                                const Lockstep& lockstep) {
  std::vector<std::string> names{axis.name};
  for (const std::vector<std::string>& group : lockstep) {
    if (contains(group, axis.name)) names = group;
  }
  std::vector<Settings> all(axis.values.size());
  for (const std::string& name : names) {
    const Axis* partner = find_axis(axes, name);
    if (partner == nullptr || partner->values.size() != all.size()) {
      throw bad_input(fmt::format("in lockstep with {}, {} must be an axis of {}", axis.name, name,
                                  counted(all.size(), "value")));
    }
    for (std::size_t i = 0; i < all.size(); ++i) all[i].set(name, partner->values[i]);
  }
  return all;
}

}  // namespace

void require_few_enough_values(const std::string& name, std::size_t count) {
  if (count <= kMaxCombinations) return;
  throw bad_input(fmt::format("the list for {} has more than {} values", name, kMaxCombinations));
}

std::vector<std::string> parse_list(const Parameter& parameter, const std::string& text) {
  const bool files = parameter.type == Parameter::Type::file;
  std::error_code unknown;
  // The name may contain commas.
  if (files && std::filesystem::exists(text, unknown)) return {text};

  std::vector<std::string> values;
  std::set<std::string> seen;
  std::size_t listed = 0;
  for (const std::string& item : split(text, ',')) {
    const auto expand = [&] { return files ? std::vector{item} : expand_range(item); };
    for (const std::string& value : within("`" + parameter.name + "`", expand)) {
      require_few_enough_values(parameter.name, ++listed);
      const std::string parsed = parameter.parse(value);
      if (seen.insert(parsed).second) values.push_back(parsed);
    }
  }
  return values;
}

std::vector<Settings> combinations(const std::vector<Axis>& axes, const Lockstep& lockstep) {
  std::vector<Settings> all(1);
  for (const Axis& axis : axes) {
    if (all.empty() || all.front().has(axis.name)) continue;
    if (all.size() * axis.values.size() > kMaxCombinations) {
      throw bad_input(fmt::format("the lists make more than {} combinations", kMaxCombinations));
    }
    const std::vector<Settings> along = positions(axis, axes, lockstep);
    std::vector<Settings> extended;
    for (const Settings& so_far : all) {
      for (const Settings& position : along) extended.push_back(so_far.with(position));
    }
    all = std::move(extended);
  }
  return all;
}

std::vector<std::string> names_of(const std::vector<Axis>& axes) {
  std::vector<std::string> names(axes.size());
  std::ranges::transform(axes, names.begin(), &Axis::name);
  return names;
}

const Axis* find_axis(const std::vector<Axis>& axes, const std::string& name) {
  const auto found = std::ranges::find(axes, name, &Axis::name);
  return found == axes.end() ? nullptr : &*found;
}

}  // namespace triptych
