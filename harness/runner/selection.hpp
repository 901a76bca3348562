// The variants that a scope asks for.
#pragma once

#include "harness/runner/requests.hpp"

namespace triptych {

class Selection {
 public:
  // Throws if what was asked for by name cannot run.
  Selection(const Scope& scope, const std::vector<const Algorithm*>& algorithms,
            Executor& executor);

  // Whether the scope selects it, even if it cannot run.
  [[nodiscard]] bool wants(Backend backend) const;
  [[nodiscard]] bool wants(const Variant& variant) const;
  // Whether it is wanted, and can run.
  [[nodiscard]] bool includes(const Variant& variant) const;
  // Knobs that were given a value, but that no included variant has.
  [[nodiscard]] const std::vector<std::string>& idle_knobs() const { return idle_knobs_; }

 private:
  void find_idle_knobs(const Settings& settings, const std::vector<const Algorithm*>& algorithms);
  void require_named_variants(const std::vector<const Algorithm*>& algorithms) const;

  Executor& executor_;
  std::vector<Backend> backends_;
  std::vector<std::string> variants_;
  std::vector<std::string> idle_knobs_;
};

}  // namespace triptych
