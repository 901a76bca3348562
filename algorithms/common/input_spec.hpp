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
  // The settings that its synthetic substitute depends on. If there are none, the input is
  // optional.
  std::vector<std::string> synthesized_from;
  // The columns that a table's header may name. For images: the per-image columns that a file may
  // list, which arrive as a table with the input's name.
  std::vector<ColumnSpec> columns;
  double full_scale = 0;  // If set, the value that 256 maps to in uint8, or 65,536 in uint16.
  // Whether the algorithm uses the layout's placement and vectors. If not, a rotated image gets a
  // warning, and a vector image is refused.
  bool heeds_geometry = false;
  bool takes_nan = false;   // NaN marks a missing pixel
  bool is_complex = false;  // Real and complex files are not interchangeable.

  // Turns a file's values into those that the algorithm takes, in place and once, as it is read.
  // It may use the settings and earlier inputs that `calibrated_by` names, and returns warnings.
  std::function<std::vector<std::string>(Array&, const Settings& given, const Inputs& files)>
      calibrate;
  std::vector<std::string> calibrated_by;
  // Whether the values are raw under these settings, so that `calibrate` rewrites them all. Set it
  // only if calibrating, posing and checking all take an array that lies on a device.
  std::function<bool(const Settings& given)> is_raw;
  // If set, an array that is too large for the host stays in its file, as a sequence. This does
  // what `calibrate` does, by making the sequence calibrate its images whenever they are read.
  // It reads them all once, so that a bad value is found before any work starts, and sets the peak.
  std::function<std::vector<std::string>(Sequence&, const Settings& given, const Inputs& files)>
      calibrate_in_file;

  [[nodiscard]] bool is_raw_with(const Settings& given) const { return is_raw && is_raw(given); }
};

// Checks an array, and turns it in place into what the algorithm takes.
// `stored_type` is the element type in its source, such as "uint16". `given` has a name for each
// input, such as its path, which messages use. Returns warnings, and throws `bad_input`.
std::vector<std::string> prepare_input(const InputSpec& input, Array& array,
                                       const std::string& stored_type, const Settings& given,
                                       const Inputs& earlier);

// The same for an input that has `calibrate_in_file`, and stays in its file.
std::vector<std::string> prepare_input(const InputSpec& input, Sequence& sequence,
                                       const std::string& stored_type, const Settings& given,
                                       const Inputs& earlier);

// Both throw `bad_input`. A sequence is read in full, so that a bad value is found before any work
// starts.
void require_finite(const std::string& name, const Sequence& sequence);
void require_finite(const std::string& name, const NumberTable& table);

}  // namespace triptych
