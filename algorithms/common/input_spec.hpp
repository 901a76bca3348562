// What an algorithm asks of an input, and the checks and calibration that follow from that. They
// are the same whether the values come from a file or from a caller's memory.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"

namespace triptych {

struct InputSpec {
  enum class Kind : std::uint8_t {
    array,
    table,
    sequence,  // an array that stays in its file, where the format lets images be read one by one
  };

  std::string name;  // of the parameter that names its file
  Kind kind = Kind::array;
  // The settings that its synthetic stand-in depends on. With none, the input is optional.
  std::vector<std::string> synthesized_from;
  // That a table's header may name. For images, those that a file may list for each of them; they
  // come as a table of the input's name.
  std::vector<ColumnSpec> columns;
  double full_scale = 0;  // If set, what 256 stands for in a file of uint8, and 65,536 in uint16.
  // Whether the algorithm heeds the layout's placement and vectors. If not, a turned image gets a
  // warning, and one of vectors is refused.
  bool heeds_geometry = false;
  bool takes_nan = false;   // as a pixel that shows nothing
  bool is_complex = false;  // A file of the other kind is refused.

  // Turns a file's values into those that the algorithm takes, in place and once, as it is read.
  // It may use the settings and earlier inputs that `calibrated_by` names, and returns warnings.
  std::function<std::vector<std::string>(Array&, const Settings& given, const Inputs& files)>
      calibrate;
  std::vector<std::string> calibrated_by;
};

// Checks an array in host memory, and turns it in place into what the algorithm takes.
// `stored_type` is that of its source, such as "uint16". `given` has a name for each input, such as
// its path, which messages use. Returns warnings, and throws `bad_input`.
std::vector<std::string> prepare_input(const InputSpec& input, Array& array,
                                       const std::string& stored_type, const Settings& given,
                                       const Inputs& earlier);

// Both throw `bad_input`. A sequence is read through, so that a bad value shows before any work.
void require_finite(const std::string& name, const Sequence& sequence);
void require_finite(const std::string& name, const NumberTable& table);

}  // namespace triptych
