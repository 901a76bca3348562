// The variants and cases that a request asks for.
#pragma once

#include <vector>

#include "harness/cases/axes.hpp"
#include "harness/cli/request.hpp"
#include "harness/measure/measurer.hpp"

namespace triptych {

// --backend, --variant and --device. What was asked for by name and cannot run is an error.
class Selection {
 public:
  Selection(const Request& request, const std::vector<const Algorithm*>& algorithms,
            DevicePool& devices);

  // Whether the flags leave it in, be it able to run or not.
  [[nodiscard]] bool wants(Backend backend) const;
  [[nodiscard]] bool wants(const Variant& variant) const;
  [[nodiscard]] bool includes(const Variant& variant) const;

  // Says on stderr which backends are wanted and cannot run, which knobs turn nothing, and what
  // would mislead about the devices.
  void explain() const;

 private:
  void find_idle_knobs(const Settings& settings, const std::vector<const Algorithm*>& algorithms);
  void require_named_variants(const std::vector<const Algorithm*>& algorithms) const;

  DevicePool& devices_;
  std::vector<Backend> backends_;
  std::vector<std::string> variants_;
  std::vector<std::string> idle_knobs_;
};

// Says on stderr if it is a software renderer, or a GPU with its power capped.
void explain_device(Device& device);

// The request's lists for those of `parameters` that it has.
std::vector<Axis> listed_axes(const Request& request, const std::vector<Parameter>& parameters);

// Every combination of the request's lists, over `base`, on every selected variant.
std::vector<Case> sweep_cases(const Request& request, const Algorithm& algorithm,
                              const Selection& selection, Measurer& measurer,
                              const Settings& base = {});

// The same for each chosen algorithm, on its benchmark problem unless the request describes one.
std::vector<Case> benchmark_cases(const Request& request, const Selection& selection,
                                  Measurer& measurer);

// Those of the request's settings that `algorithm` has, parsed.
Settings parsed_settings(const Request& request, const Algorithm& algorithm);

}  // namespace triptych
