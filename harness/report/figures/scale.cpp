#include "harness/report/figures/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"

namespace triptych {
namespace {

constexpr double kLabelGap = 4;

// The least of 1, 2 or 5 times a power of ten that is at least `step`.
double round_step(double step) {
  const double power = std::pow(10, std::floor(std::log10(step)));
  for (const int digit : {1, 2, 5}) {
    if (digit * power >= step) return digit * power;
  }
  return 10 * power;
}

std::vector<double> even_values(double low, double high, double count) {
  const double step = round_step((high - low) / count);
  std::vector<double> values;
  for (auto multiple = std::llround(std::ceil(low / step));; ++multiple) {
    const double value = static_cast<double>(multiple) * step;
    if (value > high) return values;
    values.push_back(value);
  }
}

// Decades alone say too little of a short axis, and all of them crowd a long one.
std::vector<double> logarithmic_values(double low, double high, double count) {
  const double decades = std::log10(high / low);
  const int stride = static_cast<int>(std::ceil(decades / count));
  std::vector<int> digits{1};
  if (2 * decades <= count) digits = {1, 3};
  if (3 * decades <= count) digits = {1, 2, 5};
  std::vector<double> values;
  for (int power = std::floor(std::log10(low)); std::pow(10, power) <= high; ++power) {
    for (const int digit : digits) {
      const double value = digit * std::pow(10, power);
      if (power % stride == 0 && value >= low && value <= high) values.push_back(value);
    }
  }
  return values.size() > 1 ? values : even_values(low, high, count);
}

double widest_label(const std::vector<Tick>& ticks, const Sheet& sheet) {
  double widest = 0;
  for (const Tick& tick : ticks) widest = std::max(widest, sheet.width_of(tick.label));
  return widest;
}

}  // namespace

double Scale::share_at(double value) const {
  if (is_logarithmic) return std::log(value / low) / std::log(high / low);
  return (value - low) / (high - low);
}

Scale Scale::widened(double below, double above) const {
  Scale wider = *this;
  if (is_logarithmic) {
    wider.low /= std::pow(high / low, below);
    wider.high *= std::pow(high / low, above);
  } else {
    wider.low -= (high - low) * below;
    wider.high += (high - low) * above;
  }
  return wider;
}

Scale Scale::with_round_ticks(double count) const {
  count = std::max(count, 2.5);
  Scale ticked{low, high, is_logarithmic};
  for (const double value :
       is_logarithmic ? logarithmic_values(low, high, count) : even_values(low, high, count)) {
    ticked.ticks.push_back({fmt::format("{:g}", value), value});
  }
  return ticked;
}

Scale Scale::thinned(double length, const Sheet& sheet) const {
  std::vector<Tick> sorted = ticks;
  std::ranges::sort(sorted, {}, &Tick::position);
  Scale thin = *this;
  thin.ticks.clear();
  double taken = -std::numeric_limits<double>::infinity();
  for (const Tick& tick : sorted) {
    const double middle = length * share_at(tick.position);
    const double half = (sheet.width_of(tick.label) + kLabelGap) / 2;
    if (middle - half < taken) continue;
    thin.ticks.push_back(tick);
    taken = middle + half;
  }
  return thin;
}

double Scale::room_beside(const Sheet& sheet) const {
  return widest_label(ticks, sheet) + 2 * kLabelGap;
}

double Scale::room_below(const Sheet& sheet) const {
  return has_upright_labels ? room_beside(sheet) : Sheet::kLineHeight + kLabelGap;
}

std::string Scale::commands(char axis, const Sheet& sheet) const {
  std::vector<std::string> entries;
  for (const Tick& tick : ticks) {
    const std::string format_string = replace_all(sheet.as_drawn(tick.label), "%", "%%");
    entries.push_back(fmt::format("{} {:.9e}", gnuplot::quote(format_string), tick.position));
  }
  return fmt::format("{1} logscale {0}\nset {0}range [{2:.9e}:{3:.9e}]\nset {0}tics ({4}){5}\n",
                     axis, is_logarithmic ? "set" : "unset", low, high, join(entries, ", "),
                     has_upright_labels ? " rotate by 90 right" : "");
}

Scale scale_for_values(double lowest, double highest) {
  constexpr double kLinearRange = 12;
  if (lowest > 0 && highest > kLinearRange * lowest) {
    return Scale{lowest, highest, true}.widened(0.07, 0.07);
  }
  return Scale{std::min(lowest, 0.0), highest > 0 ? highest : 1}.widened(0, 0.07);
}

Scale scale_for_names(const std::vector<std::string>& names, double length, const Sheet& sheet) {
  const auto count = static_cast<double>(names.size());
  Scale scale{-0.5, count - 0.5};
  for (const std::string& name : names) {
    scale.ticks.push_back({name, static_cast<double>(scale.ticks.size())});
  }
  scale.has_upright_labels = count * (widest_label(scale.ticks, sheet) + kLabelGap) > length;
  return scale;
}

std::string label_on(const Scale& scale, const std::string& label) {
  return scale.is_logarithmic ? label + ", logarithmic" : label;
}

}  // namespace triptych
