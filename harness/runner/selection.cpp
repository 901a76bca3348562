#include "harness/runner/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/support/text.hpp"

namespace triptych {

Selection::Selection(const Scope& scope, const std::vector<const Algorithm*>& algorithms,
                     Machine& machine, Rivals rivals)
    : machine_(machine), backends_(scope.backends) {
  for (const std::string& name : scope.variants) variants_.push_back(to_lower(name));
  if (rivals == Rivals::left_out && variants_.empty() && algorithms.size() == 1) {
    for (const Variant& variant : algorithms.front()->variants) {
      if (variant.file != nullptr) add_once(file_backends_, variant.backend);
    }
  }
  for (const Backend backend : backends_) machine.info(backend);
  const auto is_usable = [&](Backend backend) { return wants(backend) && machine.has(backend); };
  const bool named = scope.device_is_named && scope.device != 0;
  if (named && !is_usable(Backend::cuda) && !is_usable(Backend::gl)) {
    throw bad_input(
        fmt::format("no backend in use has a `device={}`; see `triptych devices`", scope.device));
  }
  require_named_variants(algorithms);
  find_idle_knobs(scope.settings, algorithms);
}

bool Selection::wants(Backend backend) const {
  if (!file_backends_.empty() && !contains(file_backends_, backend)) return false;
  return backends_.empty() || contains(backends_, backend);
}

bool Selection::wants(const Variant& variant) const {
  if (!file_backends_.empty() && variant.file == nullptr) return false;
  return wants(variant.backend) &&
         (variants_.empty() || contains(variants_, to_lower(variant.name)));
}

bool Selection::includes(const Variant& variant) const {
  return wants(variant) && machine_.has(variant.backend);
}

void Selection::find_idle_knobs(const Settings& settings,
                                const std::vector<const Algorithm*>& algorithms) {
  std::vector<std::string> used;
  for (const Algorithm* algorithm : algorithms) {
    for (const Variant& variant : algorithm->variants) {
      const Settings given = settings.only(names_of(parameters_of(variant.knobs)));
      for (const auto& [knob, value] : given.values()) {
        if (value != kTuned) add_once(includes(variant) ? used : idle_knobs_, knob);
      }
    }
  }
  std::erase_if(idle_knobs_, [&](const std::string& knob) { return contains(used, knob); });
}

void Selection::require_named_variants(const std::vector<const Algorithm*>& algorithms) const {
  std::vector<const Variant*> all;
  std::vector<std::string> names;
  for (const Algorithm* algorithm : algorithms) {
    for (const Variant& variant : algorithm->variants) {
      all.push_back(&variant);
      if (wants(variant.backend)) add_once(names, to_lower(variant.name));
    }
  }
  for (const std::string& name : variants_) {
    if (!contains(names, name)) {
      throw bad_input(fmt::format("there is no variant '{}' {}; choose from {}", name,
                                  backends_.empty() ? "in this build" : "on that `backend`",
                                  join(names, ", ")));
    }
    std::vector<const Variant*> named = all;
    std::erase_if(named, [&](const Variant* v) { return to_lower(v->name) != name || !wants(*v); });
    if (std::ranges::none_of(named, [&](const Variant* variant) { return includes(*variant); })) {
      within("`variant=" + name + "`", [&] { machine_.info(named.front()->backend); });
    }
  }
}

}  // namespace triptych
