#include "harness/kernels/header.hpp"

#include <fmt/core.h>

#include "algorithms/contract.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

// Nothing in it can end the comment, or continue it into the next line.
std::string as_comment(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter == '\\' || letter == '?'; },
      ' ');
  return "// " + text + "\n";
}

}  // namespace

std::string knobs_as_header(const VariantInfo& variant, const Settings& knobs,
                            const std::string& comment) {
  std::string text = as_comment(comment);
  const auto define = [&](const std::string& macro, const auto& value) {
    text += fmt::format("#define {} {}\n", macro, value);
  };
  for (const Knob& knob : variant.knobs) {
    const std::string& name = knob.parameter.name;
    if (knob.parameter.type != Parameter::Type::extent) {
      define(knob.is_swept ? name : macro_name(name), knobs.text(name));
      continue;
    }
    define(macro_name(name) + "_X", knobs.extent(name).x);
    define(macro_name(name) + "_Y", knobs.extent(name).y);
    define(macro_name(name) + "_Z", knobs.extent(name).z);
  }
  return text;
}

}  // namespace triptych
