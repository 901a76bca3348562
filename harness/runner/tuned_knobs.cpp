#include "harness/runner/tuned_knobs.hpp"

#include <fmt/core.h>

#include "harness/runner/allowed_knobs.hpp"

namespace triptych {

Case TunedKnobs::case_as_asked(const Algorithm& algorithm, const Variant& variant,
                               const Settings& settings) {
  const bool asked = without_tuned(algorithm, settings) != settings;
  if (asked) return tuned_case(algorithm, variant, settings);
  return within_constraints(make_case(algorithm, variant, settings), settings, session_.machine());
}

Case TunedKnobs::tuned_case(const Algorithm& algorithm, const Variant& variant,
                            const Settings& settings) {
  const Settings given = without_tuned(algorithm, settings);
  Case subject =
      within_constraints(make_case(algorithm, variant, given), given, session_.machine());
  const Settings fixed = given.only(names_of(parameters_of(variant.knobs)));
  if (fixed == subject.knobs) return subject;

  const auto [knobs, note] = look_up(subject, fixed);
  const std::string what =
      fmt::format("{} at {}", label_of(variant), tuning_key(subject, {}, session_.machine()).size);
  Case tuned = subject;
  tuned.knobs = subject.knobs.with(knobs.value_or(Settings{})).with(fixed);
  if (knobs && !fits_variant(*knobs, variant)) {
    remark_once(fmt::format("Ignoring the tuning of {}: it is for other defines, {}.", what,
                            to_string(*knobs)));
  } else if (knobs && broken_constraint(tuned, session_.machine()) != nullptr) {
    remark_once(fmt::format("Ignoring the tuning of {}: it does not go with {}.", what,
                            fixed.values().empty() ? "the constraints" : to_string(fixed)));
  } else if (knobs) {
    subject = tuned;
    remark_once(fmt::format("Using the tuning of {}: {}.", what, to_string(subject.knobs)));
  } else if (!note.empty()) {
    remark_once(
        fmt::format("Ignoring the tuning of {}: {}. `triptych tune` renews it.", what, note));
  } else if (given != settings) {
    session_.warn(fmt::format("{} is not tuned yet, and keeps its default knobs", what));
  }
  return subject;
}

// Prefers a tuning with exactly these knobs fixed to one that searched all knobs.
TuningCache::Found TunedKnobs::look_up(const Case& subject, const Settings& fixed) {
  TuningCache::Found exact = cache_.find(tuning_key(subject, fixed, session_.machine()));
  if (exact.knobs) return exact;
  const TuningCache::Found general = cache_.find(tuning_key(subject, {}, session_.machine()));
  return general.knobs || exact.note.empty() ? general : exact;
}

void TunedKnobs::remark_once(const std::string& remark) {
  if (remarks_.insert(remark).second) session_.remark(remark);
}

Settings without_tuned(const Algorithm& algorithm, Settings settings) {
  for (const std::string& knob : names_of(knob_parameters(algorithm))) {
    if (settings.has(knob) && settings.text(knob) == kTuned) settings.erase(knob);
  }
  return settings;
}

TuningKey tuning_key(const Case& subject, const Settings& fixed, Machine& machine) {
  return tuning_key(subject, machine.pose(subject).settings, fixed,
                    machine.info(subject.variant->backend));
}

}  // namespace triptych
