// Makes cases with knobs from the tuning cache, and reports which entries it uses or ignores.
#pragma once

#include <set>

#include "harness/runner/session.hpp"
#include "harness/tune/cache.hpp"

namespace triptych {

class TunedKnobs {
 public:
  explicit TunedKnobs(Session& session) : session_(session) {}

  // As make_case(), but every knob without a value gets its tuned one.
  Case tuned_case(const Algorithm& algorithm, const Variant& variant, const Settings& settings);
  // tuned_case() if any knob is kTuned, and otherwise make_case(). In both, a default gives way
  // where it would break a constraint.
  Case case_as_asked(const Algorithm& algorithm, const Variant& variant, const Settings& settings);

 private:
  TuningCache::Found look_up(const Case& subject, const Settings& fixed);
  void remark_once(const std::string& remark);

  Session& session_;
  TuningCache cache_;
  std::set<std::string> remarks_;
};

// `settings` without the knobs whose value is kTuned.
Settings without_tuned(const Algorithm& algorithm, Settings settings);

// The cache key of a case on its device on this machine.
TuningKey tuning_key(const Case& subject, const Settings& fixed, Machine& machine);

}  // namespace triptych
