#include "harness/runner/tuned_knobs.hpp"

#include <fmt/core.h>

#include "harness/cli/console.hpp"

namespace triptych {

Case Recall::as_asked(const Algorithm& algorithm, const Variant& variant,
                      const Settings& settings) {
  const bool asked = without_tuned(algorithm, settings) != settings;
  return asked ? always(algorithm, variant, settings) : make_case(algorithm, variant, settings);
}

Case Recall::always(const Algorithm& algorithm, const Variant& variant, const Settings& settings) {
  const Settings given = without_tuned(algorithm, settings);
  Case subject = make_case(algorithm, variant, given);
  const Settings fixed = given.only(names_of(parameters_of(variant.knobs)));
  if (fixed == subject.knobs) return subject;

  const auto [knobs, note] = look_up(subject, fixed);
  const std::string what =
      fmt::format("{} at {}", label_of(variant), tuning_key(subject, {}, measurer_).size);
  if (knobs) {
    subject.knobs = subject.knobs.with(*knobs).with(fixed);
    say_once(fmt::format("Using the tuning of {}: {}.", what, to_string(subject.knobs)));
  } else if (!note.empty()) {
    say_once(fmt::format("Ignoring the tuning of {}: {}. `triptych tune` renews it.", what, note));
  } else if (given != settings) {
    say_once(fmt::format("warning: {} is not tuned yet, and keeps its default knobs", what));
  }
  return subject;
}

// A tuning with just these knobs fixed comes before one that searched them all.
TuningCache::Found Recall::look_up(const Case& subject, const Settings& fixed) {
  TuningCache::Found exact = cache_.find(tuning_key(subject, fixed, measurer_));
  if (exact.knobs) return exact;
  const TuningCache::Found general = cache_.find(tuning_key(subject, {}, measurer_));
  return general.knobs || exact.note.empty() ? general : exact;
}

void Recall::say_once(const std::string& remark) {
  if (said_.insert(remark).second) say(remark);
}

Settings without_tuned(const Algorithm& algorithm, Settings settings) {
  for (const std::string& knob : names_of(knob_parameters(algorithm))) {
    if (settings.has(knob) && settings.text(knob) == kTuned) settings.erase(knob);
  }
  return settings;
}

TuningKey tuning_key(const Case& subject, const Settings& fixed, Measurer& measurer) {
  const auto problem = measurer.workloads().pose(*subject.algorithm, subject.problem);
  return tuning_key(subject, problem->settings(), fixed,
                    measurer.devices().get(subject.variant->backend).info());
}

}  // namespace triptych
