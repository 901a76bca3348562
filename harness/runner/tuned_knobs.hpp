// Cases with the knobs that `tune` has found. It says on stderr which it uses, and which it cannot.
#pragma once

#include <set>
#include <string>

#include "harness/measure/measurer.hpp"
#include "harness/tune/cache.hpp"

namespace triptych {

class Recall {
 public:
  explicit Recall(Measurer& measurer) : measurer_(measurer) {}

  // As make_case(), but if any knob is kTuned, every knob without a value gets its tuned one.
  Case as_asked(const Algorithm& algorithm, const Variant& variant, const Settings& settings);
  // The same whether asked or not.
  Case always(const Algorithm& algorithm, const Variant& variant, const Settings& settings);

 private:
  TuningCache::Found look_up(const Case& subject, const Settings& fixed);
  void say_once(const std::string& remark);

  Measurer& measurer_;
  TuningCache cache_;
  std::set<std::string> said_;
};

// Without the knobs that are kTuned.
Settings without_tuned(const Algorithm& algorithm, Settings settings);

// The key of a case on its device here.
TuningKey tuning_key(const Case& subject, const Settings& fixed, Measurer& measurer);

}  // namespace triptych
