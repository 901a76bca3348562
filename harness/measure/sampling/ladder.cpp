#include "harness/measure/sampling/ladder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/support/text.hpp"

namespace triptych {

std::int64_t typical_length(std::int64_t wanted, std::int64_t full) {
  const std::int64_t halves = full % 2 == 0 && wanted >= 4 ? 2 : 1;
  return halves * (wanted / halves | 1);
}

Ladder::Ladder(Case subject, const std::vector<std::string>& axes) : subject_(std::move(subject)) {
  for (const std::string& name : axes) {
    if (!subject_.problem.has(name)) continue;
    counts_.push_back({.name = name, .full = subject_.problem.integer(name)});
    counts_.back().set(find_parameter(subject_.algorithm->parameters, name)->shortest_sample);
  }
}

Case Ladder::rung() const {
  Case shorter = subject_;
  for (const Count& count : counts_) shorter.problem.set(count.name, std::to_string(count.length));
  return shorter;
}

double Ladder::stretch() const {
  double stretch = 1;
  for (const Count& count : counts_) {
    stretch *= static_cast<double>(count.full) / static_cast<double>(count.length);
  }
  return stretch;
}

std::string Ladder::describe() const {
  std::vector<std::string> lengths;
  for (const Count& count : counts_) {
    if (count.is_short()) lengths.push_back(fmt::format("{} {}", count.length, count.name));
  }
  return join(lengths, ", ");
}

void Ladder::climb(double growth) {
  const auto count = std::ranges::find_if(counts_, &Count::is_short);
  if (count == counts_.end()) return;
  const double wanted = static_cast<double>(count->length) * std::clamp(growth, 2.0, 16.0);
  count->set(typical_length(std::llround(wanted), count->full));
}

}  // namespace triptych
