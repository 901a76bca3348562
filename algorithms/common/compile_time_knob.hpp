// A knob whose value a kernel must know when it is compiled. It is swept, verified and tuned like
// any other.
//
//   constexpr CompileTimeKnob<2, 1, 4> kRows{"rows", "Rows that a thread takes"};
//   kRows.knob()            // among the variant's knobs
//   kRows.define(knobs)     // "ROWS 2", for a shader
//   kRows.select(knobs, [](auto rows) { return &add<decltype(rows)::value>; })  // C++ and CUDA
#pragma once

#include <string>
#include <type_traits>

#include "algorithms/common/knob.hpp"
#include "algorithms/contract.hpp"

namespace triptych {

template <int kDefault, int... kOthers>
struct CompileTimeKnob {
  const char* name;
  const char* help;
  const char* stage = "compute";  // the stage whose time it affects

  [[nodiscard]] Knob knob() const {
    return choice_knob(name, help, {std::to_string(kDefault), std::to_string(kOthers)...}, stage);
  }

  // The text after #define. The macro is the name in upper case, with _ for -.
  [[nodiscard]] std::string define(const Settings& knobs) const {
    return macro_name(name) + " " + knobs.text(name);
  }

  // Calls `instantiate` with the knob's value as a std::integral_constant.
  template <class Function>
  [[nodiscard]] auto select(const Settings& knobs, const Function& instantiate) const {
    return select_among<kDefault, kOthers...>(knobs.integer(name), instantiate);
  }

 private:
  template <int kFirst, int... kRest, class Function>
  static auto select_among(std::int64_t value, const Function& instantiate) {
    if constexpr (sizeof...(kRest) > 0) {
      if (value != kFirst) return select_among<kRest...>(value, instantiate);
    }
    return instantiate(std::integral_constant<int, kFirst>());
  }
};

}  // namespace triptych
