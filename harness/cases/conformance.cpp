#include "harness/cases/conformance.hpp"

#include "backends/support/text.hpp"

namespace triptych {

std::vector<Case> conformance_cases(const Algorithm& algorithm, const Variant& variant,
                                    const Settings& fixed) {
  std::vector<Case> cases;
  const auto add = [&](const Settings& typed) {
    const Settings settings = parse_settings(case_parameters(algorithm), typed);
    add_once(cases, make_case(algorithm, variant, settings.with(fixed)));
  };
  for (const Settings& example : algorithm.examples) add(example);
  for (const Knob& knob : variant.knobs) {
    for (const std::string& value : knob.examples) {
      add(algorithm.examples.at(0).with({{knob.parameter.name, value}}));
    }
  }
  return cases;
}

}  // namespace triptych
