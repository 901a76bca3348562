// The variants that a scope asks for.
#pragma once

#include "harness/runner/requests.hpp"

namespace triptych {

// Whether the variants that are built in run beside a user's kernel files, if the scope names none.
// They do in a comparison, and not where those files are run, verified or tuned.
enum class Rivals : std::uint8_t { included, left_out };

class Selection {
 public:
  // Throws if what was asked for by name cannot run.
  Selection(const Scope& scope, const std::vector<const Algorithm*>& algorithms, Machine& machine,
            Rivals rivals);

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

  Machine& machine_;
  std::vector<Backend> backends_;
  std::vector<std::string> variants_;   // in lower case
  std::vector<Backend> file_backends_;  // those of the kernel files, if only they are wanted
  std::vector<std::string> idle_knobs_;
};

}  // namespace triptych
