#include "harness/runner/variant_choice.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/runner/tuned_knobs.hpp"

namespace triptych {
namespace {

// The knobs among `settings` that the variant does not have.
std::vector<std::string> missing_knobs(const Algorithm& algorithm, const Variant& variant,
                                       const Settings& settings) {
  std::vector<std::string> missing = names_of(knob_parameters(algorithm));
  std::erase_if(missing, [&](const std::string& knob) {
    return !settings.has(knob) || contains(names_of(parameters_of(variant.knobs)), knob);
  });
  return missing;
}

// The first that is wanted of: the variant that was named, a kernel file, `tuned` and `plain`. Null
// if the backend has none.
const Variant* variant_on(Backend backend, const Session& session) {
  const Algorithm& algorithm = session.algorithm();
  for (const Variant& variant : algorithm.variants) {
    const bool is_asked_for = variant.file != nullptr || !session.scope().variants.empty();
    if (variant.backend == backend && is_asked_for && session.selection().wants(variant))
      return &variant;
  }
  const Variant* tuned = find_variant(algorithm, backend, "tuned");
  return tuned != nullptr ? tuned : find_variant(algorithm, backend, "plain");
}

}  // namespace

VariantChoice::VariantChoice(Session& session)
    : session_(session),
      settings_(without_tuned(session.algorithm(), session.parsed_settings(session.algorithm()))),
      obstacle_(session.algorithm().name + " has no variant that can run there") {}

const Variant& VariantChoice::first() {
  if (const Variant* variant = next()) return *variant;
  if (in_software_ == nullptr) throw bad_input(obstacle_);
  return *in_software_;
}

const Variant* VariantChoice::next() {
  while (!backends_.empty()) {
    const Variant* variant = variant_on(backends_.front(), session_);
    backends_.pop_front();
    if (variant == nullptr || !session_.selection().wants(*variant)) continue;
    if (!session_.selection().includes(*variant)) {
      if (variant->file != nullptr) {
        obstacle_ =
            cannot_run(variant->backend, session_.machine().device(variant->backend).why_not)
                .what();
      }
      continue;
    }
    if (!has_given_knobs(*variant)) continue;
    if (!session_.machine().info(variant->backend).software) return variant;
    in_software_ = variant;
  }
  return nullptr;
}

bool VariantChoice::has_given_knobs(const Variant& variant) {
  const std::vector<std::string> missing = missing_knobs(session_.algorithm(), variant, settings_);
  if (missing.empty()) return true;
  obstacle_ = fmt::format("{} has no `{}`", label_of(variant), missing.front());
  return false;
}

std::string choice_goes_on(const Variant& variant, const std::string& reason, const Variant& next) {
  return fmt::format("This is beyond {}: {}. Going on to {}.", label_of(variant), reason,
                     to_string(next.backend));
}

}  // namespace triptych
