// A case is one problem, on one variant, with one value for each of its knobs.
#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace triptych {

// In place of a knob's value, this asks for what `tune` has found.
inline constexpr const char* kTuned = "tuned";

// The column of the length that a `rate` allowed.
inline constexpr const char* kFitted = "fitted";

struct Case {
  const Algorithm* algorithm = nullptr;
  const Variant* variant = nullptr;
  Settings problem;     // only what was given
  Settings knobs;       // all of the variant's
  Settings conditions;  // see condition_parameters()

  bool operator==(const Case&) const = default;
};

// The run conditions, such as `cache`, which apply to every algorithm.
std::vector<Parameter> condition_parameters();
// The knobs of all variants, without duplicates.
std::vector<Parameter> knob_parameters(const Algorithm& algorithm);
// The algorithm's parameters, its knobs and the conditions.
std::vector<Parameter> case_parameters(const Algorithm& algorithm);

// The parameters that identify a problem for tuning: its sizes and choices, but not a count that
// the cost is linear in.
std::vector<Parameter> size_parameters(const Algorithm& algorithm);
// Those, and any others that the best values of these knobs depend on.
std::vector<Parameter> tuning_parameters(const Algorithm& algorithm,
                                         const std::vector<Knob>& knobs);

// The count that the cost is linear in, such as "projections", or empty if the problem with these
// `resolved` settings has none.
std::string linear_axis_of(const Algorithm& algorithm, const Settings& resolved);
Case with_length(Case subject, const std::string& axis, std::int64_t length);

// A setting is named as its flag, and its column has _ for -.
std::string column_of(const std::string& setting);
std::string setting_of(const std::string& column);

// Throws `bad_input` if `text` is kTuned. For callers that cannot look up a tuning.
void require_value(const std::string& knob, const std::string& text);

// Takes what applies from the parsed `settings`, and defaults for the other knobs and conditions.
Case make_case(const Algorithm& algorithm, const Variant& variant, const Settings& settings);

// Throws `bad_input`, and lists the known algorithms.
const Algorithm& find_algorithm(const std::vector<Algorithm>& algorithms, const std::string& name);
// Null if there is no such pair.
const Variant* find_variant(const Algorithm& algorithm, Backend backend, const std::string& name);

// The columns that tell how good a result is, or how far it got.
std::vector<std::string> figures_of(const Algorithm& algorithm);

// "cuda tuned"
std::string label_of(const Variant& variant);
// Identifies the code that runs a case, ignoring its problem and blocks: "raycast cpu tuned
// threads=2"
std::string implementation_of(const Case& subject);
// Different for any two cases: "raycast cuda tuned size=64x64x64 block=16x16"
std::string describe(const Case& subject);

}  // namespace triptych
