// Cases that keep to a variant's constraints.
#pragma once

#include "harness/cases/case.hpp"
#include "harness/measure/executor.hpp"

namespace triptych {

// The first constraint that the case breaks, or null.
const Constraint* broken_constraint(const Case& subject, Machine& machine);

// If the case breaks a constraint, changes as few knobs as will mend that, and none of those
// `given`. It stays as it is if nothing does.
Case within_constraints(Case subject, const Settings& given, Machine& machine);

// The case with each allowed combination of its swept knobs, but for those `given`.
std::vector<Case> with_swept_knobs(const Case& subject, const Settings& given, Machine& machine);

// Whether knobs from an earlier tuning are those that the variant has now, with values that it
// takes.
bool fits_variant(const Settings& knobs, const Variant& variant);

// The `bad_input` for constraints that leave a variant no case.
Error nothing_allowed(const Variant& variant);

}  // namespace triptych
