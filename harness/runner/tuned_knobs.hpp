// Makes cases with the knobs that tunings have found, and tells which it uses and which it cannot.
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
  // The same if any knob is kTuned, and otherwise just make_case().
  Case case_as_asked(const Algorithm& algorithm, const Variant& variant, const Settings& settings);

 private:
  TuningCache::Found look_up(const Case& subject, const Settings& fixed);
  void remark_once(const std::string& remark);

  Session& session_;
  TuningCache cache_;
  std::set<std::string> remarks_;
};

// Without the knobs that are kTuned.
Settings without_tuned(const Algorithm& algorithm, Settings settings);

// The key of a case on its device here.
TuningKey tuning_key(const Case& subject, const Settings& fixed, Executor& executor);

}  // namespace triptych
