// Lists of values for settings, and all their combinations.
#pragma once

#include <string>
#include <vector>

#include "algorithms/common/parameter.hpp"

namespace triptych {

struct Axis {
  std::string name;
  std::vector<std::string> values;  // parsed
};

// Names of axes of equal length that advance together.
using Lockstep = std::vector<std::vector<std::string>>;

// Parses comma-separated values, each of which may be a range, FIRST:LAST:STEP or FIRST:LAST.
std::vector<std::string> parse_list(const Parameter& parameter, const std::string& text);

// Throws `bad_input` if one setting has more values than a sweep may have cases.
void require_few_enough_values(const std::string& name, std::size_t count);

// The last axis varies fastest.
std::vector<Settings> combinations(const std::vector<Axis>& axes, const Lockstep& lockstep = {});

std::vector<std::string> names_of(const std::vector<Axis>& axes);

// Null if there is none of that name.
const Axis* find_axis(const std::vector<Axis>& axes, const std::string& name);

}  // namespace triptych
