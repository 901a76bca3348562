#include "harness/runner/candidates.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/runner/tuned_knobs.hpp"

namespace triptych {
namespace {

Selection select_one(const Request& request, DevicePool& devices) {
  for (const char* flag : {"backend", "variant"}) {
    if (!request.has(flag) || !contains(request.flags.text(flag), ',')) continue;
    throw bad_input(fmt::format("run takes one --{}; sweep takes lists", flag));
  }
  return {request, {request.algorithm}, devices};
}

// The knobs among `settings` that the variant does not have.
std::vector<std::string> missing_knobs(const Algorithm& algorithm, const Variant& variant,
                                       const Settings& settings) {
  std::vector<std::string> missing = names_of(knob_parameters(algorithm));
  std::erase_if(missing, [&](const std::string& knob) {
    return !settings.has(knob) || contains(names_of(parameters_of(variant.knobs)), knob);
  });
  return missing;
}

// The one that was named, or else `tuned`, or else `plain`. Null if the backend has none.
const Variant* variant_on(Backend backend, const Request& request) {
  const Algorithm& algorithm = *request.algorithm;
  if (request.has("variant")) {
    return find_variant(algorithm, backend, to_lower(trim(request.flags.text("variant"))));
  }
  const Variant* tuned = find_variant(algorithm, backend, "tuned");
  return tuned != nullptr ? tuned : find_variant(algorithm, backend, "plain");
}

}  // namespace

Candidates::Candidates(const Request& request, DevicePool& devices)
    : request_(request),
      devices_(devices),
      selection_(select_one(request, devices)),
      settings_(without_tuned(*request.algorithm, parsed_settings(request, *request.algorithm))),
      obstacle_(request.algorithm->name + " has no variant that can run there") {}

const Variant& Candidates::first() {
  if (const Variant* variant = next()) return *variant;
  if (in_software_ == nullptr) throw bad_input(obstacle_);
  return *in_software_;
}

const Variant* Candidates::next() {
  while (!backends_.empty()) {
    const Variant* variant = variant_on(backends_.front(), request_);
    backends_.pop_front();
    if (variant == nullptr || !selection_.includes(*variant) || !has_given_knobs(*variant))
      continue;
    if (!devices_.get(variant->backend).info().software) return variant;
    in_software_ = variant;
  }
  return nullptr;
}

bool Candidates::has_given_knobs(const Variant& variant) {
  const std::vector<std::string> missing = missing_knobs(*request_.algorithm, variant, settings_);
  if (missing.empty()) return true;
  obstacle_ = fmt::format("{} has no --{}", label_of(variant), missing.front());
  return false;
}

}  // namespace triptych
