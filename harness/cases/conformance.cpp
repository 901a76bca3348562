#include "harness/cases/conformance.hpp"

#include "backends/support/text.hpp"

namespace triptych {

std::vector<Case> conformance_cases(const Algorithm& algorithm, const Variant& variant,
                                    const Settings& fixed) {
  std::vector<Case> cases;
  const auto case_of = [&](const Settings& typed) {
    const Settings settings = parse_settings(case_parameters(algorithm), typed);
    return make_case(algorithm, variant, settings.with(fixed));
  };
  for (const Settings& example : algorithm.examples) add_once(cases, case_of(example));
  for (const Knob& knob : variant.knobs) {
    for (const std::string& value : knob.examples) {
      const Settings typed = algorithm.examples.at(0).with({{knob.parameter.name, value}});
      if (variant.broken_constraint(case_of(typed).knobs) == nullptr)
        add_once(cases, case_of(typed));
    }
  }
  return cases;
}

}  // namespace triptych
