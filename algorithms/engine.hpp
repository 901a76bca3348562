// From an algorithm's typed engine, which each backend implements, to the common interface.
//
// An Engine has an `Options` type, a `note()`, and the static functions `cpu_variants()`,
// `cuda_variants()` and `gl_variants()`, each defined in its backend's own file.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "backends/error.hpp"

namespace triptych {

template <class Engine>
struct EngineVariant {
  using Options = typename Engine::Options;

  VariantInfo info;
  std::function<std::unique_ptr<Engine>(Device&, const Options&, const Settings& knobs)> make;
};

// The variant's backend is that of the device which `factory` takes.
template <class Engine, class DeviceType>
EngineVariant<Engine> make_variant(
    VariantInfo info,
    std::unique_ptr<Engine> (*factory)(DeviceType&, const typename Engine::Options&,
                                       const Settings& knobs)) {
  info.backend = DeviceType::kBackend;
  const auto make = [factory](Device& device, const auto& options, const Settings& knobs) {
    return factory(dynamic_cast<DeviceType&>(device), options, knobs);
  };
  return {std::move(info), make};
}

// All the variants in this build.
template <class Engine>
std::vector<EngineVariant<Engine>> engine_variants() {
  std::vector<EngineVariant<Engine>> all = Engine::cpu_variants();
  if constexpr (kBuiltWithCuda) std::ranges::move(Engine::cuda_variants(), std::back_inserter(all));
  std::ranges::move(Engine::gl_variants(), std::back_inserter(all));
  return all;
}

// For library users. Knobs that are not given take their defaults.
template <class Engine>
std::unique_ptr<Engine> make_engine(Device& device, const std::string& variant_name,
                                    const typename Engine::Options& options,
                                    const Settings& knobs = {}) {
  const Backend backend = device.info().backend;
  for (const EngineVariant<Engine>& variant : engine_variants<Engine>()) {
    if (variant.info.backend != backend || variant.info.name != variant_name) continue;
    const std::vector<Parameter> parameters = parameters_of(variant.info.knobs);
    return variant.make(device, options,
                        defaults_of(parameters).with(parse_settings(parameters, knobs)));
  }
  throw bad_input(to_string(backend) + " has no variant '" + variant_name + "'");
}

// A problem that says once, for all backends, how an engine solves it.
template <class Engine>
class EngineProblem : public Problem {
 public:
  [[nodiscard]] virtual const typename Engine::Options& options() const = 0;
  virtual void solve(Engine& engine, const Inputs& inputs, Outputs& outputs,
                     StageClock& clock) const = 0;
};

template <class Engine>
class EngineJob final : public Job {
 public:
  EngineJob(const EngineProblem<Engine>& problem, std::unique_ptr<Engine> engine)
      : problem_(problem), engine_(std::move(engine)) {}

  void run(const Inputs& inputs, Outputs& outputs, StageClock& clock) override {
    problem_.solve(*engine_, inputs, outputs, clock);
  }
  [[nodiscard]] std::string note() const override { return engine_->note(); }

 private:
  const EngineProblem<Engine>& problem_;
  std::unique_ptr<Engine> engine_;
};

// The variant as the harness sees it, for an algorithm that poses EngineProblem<Engine>.
template <class Engine>
Variant as_job(const EngineVariant<Engine>& variant) {
  const auto make_job = [make = variant.make](const Problem& problem, Device& device,
                                              const Settings& knobs) {
    const auto& typed = dynamic_cast<const EngineProblem<Engine>&>(problem);
    return std::make_unique<EngineJob<Engine>>(typed, make(device, typed.options(), knobs));
  };
  return {variant.info, make_job};
}

template <class Engine>
std::vector<Variant> job_variants() {
  std::vector<Variant> variants;
  std::ranges::transform(engine_variants<Engine>(), std::back_inserter(variants), as_job<Engine>);
  return variants;
}

}  // namespace triptych
