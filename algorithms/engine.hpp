// Adapts an algorithm's typed engine, which each backend implements, to the common interface.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "backends/error.hpp"

namespace triptych {

// An algorithm's engine adds an `Options` type, the calls that do its work, and the static
// functions `cpu_variants()`, `cuda_variants()` and `gl_variants()`, each defined in its backend's
// own file.
class BasicEngine : public Interface {
 public:
  // What a reader of the result should know about how it was computed.
  [[nodiscard]] virtual std::string note() const { return ""; }
};

template <class EngineType>
struct EngineVariant {
  using Engine = EngineType;
  using Options = typename Engine::Options;

  VariantInfo info;
  std::function<std::unique_ptr<Engine>(Device&, const Options&, const Settings& knobs)> make;
};

template <class Engine>
using Variants = std::vector<EngineVariant<Engine>>;

// A variant whose `factory` chooses the engine's class. The factory's device type sets the backend.
template <class Engine, class DeviceType>
EngineVariant<Engine> make_variant(
    VariantInfo info,
    std::unique_ptr<Engine> (*factory)(DeviceType&, const typename Engine::Options&,
                                       const Settings& knobs)) {
  info.backend = DeviceType::kBackend;
  const auto make = [info, factory](Device& device, const auto& options, const Settings& knobs) {
    info.require_constraints(knobs);
    std::unique_ptr<Engine> engine = factory(dynamic_cast<DeviceType&>(device), options, knobs);
    device.synchronize();  // The engine may next be used on another stream.
    return engine;
  };
  return {std::move(info), make};
}

// The engine that a class implements.
template <class Class>
using EngineOf = typename decltype(Class::cpu_variants())::value_type::Engine;

// Makes a class that has a `DeviceType`, and whose constructor takes the device, the options, the
// knobs and `kMore`.
template <class Class, auto... kMore>
std::unique_ptr<EngineOf<Class>> construct(typename Class::DeviceType& device,
                                           const typename EngineOf<Class>::Options& options,
                                           const Settings& knobs) {
  return std::make_unique<Class>(device, options, knobs, kMore...);
}

// A variant that always constructs `Class`.
template <class Class, auto... kMore>
EngineVariant<EngineOf<Class>> make_variant(VariantInfo info) {
  return make_variant(std::move(info), construct<Class, kMore...>);
}

// A base for engine classes, which stores the device, the options and the knobs.
template <class Engine, class OnDevice>
class EngineOn : public Engine {
 public:
  using DeviceType = OnDevice;
  using Options = typename Engine::Options;

  EngineOn(DeviceType& device, Options options, Settings knobs)
      : device_(device), options_(std::move(options)), knobs_(std::move(knobs)) {}

 protected:
  [[nodiscard]] DeviceType& device() const { return device_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Settings& knobs() const { return knobs_; }

 private:
  DeviceType& device_;
  Options options_;
  Settings knobs_;
};

// All the variants in this build.
template <class Engine>
Variants<Engine> engine_variants() {
  Variants<Engine> all = Engine::cpu_variants();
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
  explicit EngineProblem(Settings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const Settings& settings() const final { return settings_; }
  [[nodiscard]] virtual typename Engine::Options options(const Device& device) const = 0;
  [[nodiscard]] virtual Demands demands(const Engine& engine) const = 0;
  virtual void solve(Engine& engine, const Inputs& inputs, Outputs& outputs,
                     StageClock& clock) const = 0;

 private:
  Settings settings_;
};

// Algorithm::pose, for a problem whose constructor takes just those arguments.
template <class Class>
std::unique_ptr<Problem> pose_as(const Settings& given, const Inputs& files) {
  return std::make_unique<Class>(given, files);
}

template <class Engine>
class EngineJob final : public Job {
 public:
  EngineJob(const EngineProblem<Engine>& problem, std::unique_ptr<Engine> engine)
      : problem_(problem), engine_(std::move(engine)) {}

  void run(const Inputs& inputs, Outputs& outputs, StageClock& clock) override {
    problem_.solve(*engine_, inputs, outputs, clock);
  }
  [[nodiscard]] std::string note() const override { return engine_->note(); }
  [[nodiscard]] Demands demands() const override { return problem_.demands(*engine_); }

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
    return std::make_unique<EngineJob<Engine>>(typed, make(device, typed.options(device), knobs));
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
