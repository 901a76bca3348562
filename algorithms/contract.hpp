// What an algorithm offers to users' own kernels: the arrays that they take, and their macros.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"
#include "algorithms/common/parameter.hpp"
#include "backends/support/resource.hpp"

namespace triptych {

// The part that holds for all of an algorithm's problems.
struct KernelContract {
  std::vector<std::string> texture_inputs;  // the arrays that a kernel may take as textures
  std::vector<std::string> macros;          // besides those of the parameters
  Settings defaults;               // in place of the algorithm's, if kernels cannot meet those
  std::vector<Settings> examples;  // for `verify`; few, since each is compiled apart
  double tolerance = 0;
  double texture_tolerance = 0;  // for a kernel that takes a texture
};

enum class ElementType : std::uint8_t { float32, float64, int32, uint32, int16, uint16, uint8 };

struct KernelArray {
  enum class Role : std::uint8_t { input, output, inout, scratch };

  std::string name;  // also among the Inputs and Outputs
  Role role = Role::input;
  std::vector<std::int64_t> shape;          // slowest axis first
  ElementType type = ElementType::float32;  // An input of any other type is one of Inputs::tables.
  bool is_stack = false;                    // an image for each view, and so a layered texture
  // A kernel's inputs change between runs. A new seed does that, and these values are halved too.
  bool is_halved = false;

  [[nodiscard]] std::int64_t count() const { return Layout{.shape = shape}.count(); }
  [[nodiscard]] bool is_read() const { return role == Role::input || role == Role::inout; }
  [[nodiscard]] bool is_result() const { return role == Role::output || role == Role::inout; }
};

// The part that depends on one problem.
struct KernelSignature {
  std::vector<KernelArray> arrays;  // the kernel's arguments, in order
  Settings macros;                  // the values of KernelContract::macros
  Amounts demands;                  // the least that a kernel must use, for the roofline
  // Adds the inputs that the problem works out itself, such as its geometry, and is valid while the
  // problem lives. An output that no kernel writes is a copy of the input of that name.
  std::function<void(Inputs&)> add_tables;
  bool has_reference = true;    // If not, results are known for the given inputs alone.
  std::string why_unsupported;  // why no kernel can solve this problem, if none can
};

// "offset-u" is OFFSET_U.
std::string macro_name(const std::string& setting);

// A number always has a point or an exponent. An extent gives NAME_X and so on. A choice is an
// index, with NAME_CHOICE for each of them. Files and the seed give no macro.
Settings macros_of(const std::vector<Parameter>& parameters, const Settings& settings);
// Every name that macros_of() may give.
std::vector<std::string> macro_names(const std::vector<Parameter>& parameters);

}  // namespace triptych
