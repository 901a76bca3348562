#include "harness/runner/allowed_knobs.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/cases/knob_space.hpp"

namespace triptych {
namespace {

Settings macros_for(const Case& subject, Machine& machine) {
  return subject.variant->file != nullptr ? machine.pose(subject).macros : Settings();
}

}  // namespace

const Constraint* broken_constraint(const Case& subject, Machine& machine) {
  return subject.variant->broken_constraint(macros_for(subject, machine).with(subject.knobs));
}

Case within_constraints(Case subject, const Settings& given, Machine& machine) {
  if (broken_constraint(subject, machine) == nullptr) return subject;
  std::vector<Axis> axes;
  for (const Knob& knob : subject.variant->knobs) {
    const std::string& name = knob.parameter.name;
    if (given.has(name)) continue;
    Axis& axis = axes.emplace_back(Axis{name, {subject.knobs.text(name)}});
    for (const std::string& value : knob.candidates(machine.info(subject.variant->backend)))
      add_once(axis.values, value);
  }
  const KnobSpace space(axes, subject.knobs, *subject.variant, macros_for(subject, machine));
  if (space.size() > 0) subject.knobs = space.knobs(space.most_like(subject.knobs));
  return subject;
}

std::vector<Case> with_swept_knobs(const Case& subject, const Settings& given, Machine& machine) {
  std::vector<Axis> axes;
  for (const Knob& knob : subject.variant->knobs) {
    if (knob.is_swept && !given.has(knob.parameter.name))
      axes.push_back({knob.parameter.name, knob.examples});
  }
  const KnobSpace space(axes, subject.knobs, *subject.variant, macros_for(subject, machine));
  require_few_enough_values("the defines of " + label_of(*subject.variant), space.size());
  std::vector<Case> cases(space.size(), subject);
  for (std::size_t candidate = 0; candidate < space.size(); ++candidate)
    cases[candidate].knobs = space.knobs(candidate);
  return cases;
}

bool fits_variant(const Settings& knobs, const Variant& variant) {
  const auto is_met = [&](const Knob& knob) {
    const std::string& name = knob.parameter.name;
    return knobs.has(name) && (!knob.is_swept || contains(knob.examples, knobs.text(name)));
  };
  return knobs.values().size() == variant.knobs.size() &&
         std::ranges::all_of(variant.knobs, is_met);
}

Error nothing_allowed(const Variant& variant) {
  std::vector<std::string> rules;
  for (const Constraint& constraint : variant.constraints) rules.push_back(constraint.rule);
  return bad_input(fmt::format("no candidate of {} keeps the rule that {}", label_of(variant),
                               join(rules, ", and that ")));
}

}  // namespace triptych
