#include "harness/report/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"

namespace triptych {
namespace {

using Type = Parameter::Type;

// The series count as a choice among their labels.
Parameter parameter_of(const Study& study, const std::string& axis) {
  const std::vector<Parameter> parameters = case_parameters(*study.algorithm);
  const Parameter* parameter = find_parameter(parameters, axis);
  return parameter != nullptr ? *parameter : Parameter{.name = axis, .type = Type::choice};
}

}  // namespace

std::string marks_of(const Caveats& caveats) {
  return std::string(caveats.extrapolated ? kExtrapolatedMark : "") +
         (caveats.throttled ? kThrottledMark : "");
}

std::string marks_in(const Row& row) {
  return marks_of({.throttled = !cell(row, "throttled").empty()});
}

std::string throttle_note(const Row& row) {
  const std::string cause = cell(row, "throttled");
  return cause.empty() ? "" : fmt::format("{} throttled by {}", kThrottledMark, cause);
}

TimeUnit unit_for(double longest_ms) {
  return longest_ms >= 2000 ? TimeUnit{"s", 1000} : TimeUnit{"ms", 1};
}

std::string three_digits(double number) {
  const double rounded = to_number(fmt::format("{:.2e}", number)).value_or(0);
  if (rounded == 0) return "0";
  const int exponent = static_cast<int>(std::floor(std::log10(std::abs(rounded))));
  return fmt::format("{:.{}f}", rounded, std::max(0, 2 - exponent));
}

std::string format_duration(double seconds) {
  const std::int64_t whole = std::llround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string format_time(double ms) {
  const TimeUnit unit = unit_for(ms);
  return three_digits(ms / unit.ms) + " " + unit.name;
}

std::string settings_label(const Settings& settings) {
  std::vector<std::string> pieces;
  for (const auto& [name, value] : settings.values()) {
    const bool has_sides = to_number(split(value, 'x').front()).has_value();
    pieces.push_back(join({name, has_sides ? replace_all(value, "x", "×") : value}, " "));
  }
  return join(pieces, ", ");
}

bool has_equal_sides(const std::string& extent) {
  const std::vector<std::string> sides = split(extent, 'x');
  return std::ranges::count(sides, sides.front()) == std::ssize(sides);
}

std::string extent_label(const std::string& extent) {
  const std::vector<std::string> sides = split(extent, 'x');
  if (sides.size() == 1 || !has_equal_sides(extent)) return join(sides, "×");
  return sides.front() + (sides.size() == 3 ? "³" : "²");
}

std::string value_label(const Study& study, const std::string& axis, const std::string& value) {
  if (value.empty()) return "none";
  const Parameter parameter = parameter_of(study, axis);
  if (parameter.type == Type::bytes) return format_bytes(std::llround(parse_number(value)));
  if (parameter.type != Type::extent && parameter.type != Type::sides) return value;

  const Axis* all = find_axis(study.axes, axis);
  const bool powers = parameter.type == Type::extent && !parameter.unit.empty() && all != nullptr &&
                      std::ranges::all_of(all->values, has_equal_sides);
  return powers ? extent_label(value) : replace_all(value, "x", "×");
}

std::string axis_label(const Study& study, const std::string& axis) {
  const std::string unit = parameter_of(study, axis).unit;
  return unit.empty() ? axis : fmt::format("{} ({})", axis, unit);
}

std::string position_label(const Study& study, const Settings& position) {
  std::vector<std::string> pieces;
  if (position.has(kSeriesAxis)) pieces.push_back(position.text(kSeriesAxis));
  for (const Parameter& parameter : case_parameters(*study.algorithm)) {
    if (!position.has(parameter.name)) continue;
    const std::string value = value_label(study, parameter.name, position.text(parameter.name));
    pieces.push_back(join({parameter.name, value}, " "));
  }
  return join(pieces, ", ");
}

std::string fixed_label(const Study& study, const std::vector<Settings>& points,
                        const AxisNames& shown) {
  AxisNames fixed;
  for (const Axis& axis : study.axes) {
    if (contains(shown, axis.name)) continue;
    if (distinct(points, {axis.name}).size() == 1) fixed.push_back(axis.name);
  }
  if (points.empty()) return "";
  Settings settings = points.front().only(fixed);
  for (const std::string& name : fixed) {
    const std::optional<double> number = to_number(settings.text(name));
    if (number && *number != std::round(*number)) settings.set(name, fmt::format("{:g}", *number));
  }
  return position_label(study, settings);
}

std::string shown_label(const Exhibit& exhibit, const std::string& stage) {
  const std::string what = exhibit.figure.empty() ? stage_label(stage) : exhibit.figure;
  return join({what, join(exhibit.per, " / ")}, " / ");
}

std::string stage_label(const std::string& stage) {
  if (stage == kWholeStage) return "time with start-up and set-up";
  if (stage == "total") return "time from host to host";
  return stage + " time";
}

}  // namespace triptych
