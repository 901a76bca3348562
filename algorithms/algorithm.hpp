// The common interface: all that the harness knows of an algorithm.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"
#include "algorithms/common/knob.hpp"
#include "algorithms/common/outputs.hpp"
#include "algorithms/common/parameter.hpp"
#include "algorithms/common/stage_clock.hpp"
#include "backends/array.hpp"
#include "backends/device.hpp"
#include "backends/error.hpp"

namespace triptych {

// What each stage needs of the device, at the least, by the stage's name.
using Demands = std::map<std::string, Amounts>;

// One problem, set up on one device.
class Job : public Interface {
 public:
  // Every call starts afresh. Any repacking that a variant needs counts as computing.
  virtual void run(const Inputs& inputs, Outputs& outputs, StageClock& clock) = 0;
  // What a reader of the result should know about how it was computed.
  [[nodiscard]] virtual std::string note() const = 0;
  [[nodiscard]] virtual Demands demands() const = 0;
};

struct Assessment {
  double error = 0;                       // against the reference, in the units of a tolerance
  std::map<std::string, double> quality;  // against the ground truth, where there is one
  std::vector<std::string> warnings;      // about a result that is right, and yet of no use
  std::string fault;                      // why it is wrong, whatever its error
  double share_of_work = 1;               // of Problem::work(), if the run stopped by itself
};

// Holds the reference's results for one problem, and judges any number of runs by them.
class Check : public Interface {
 public:
  // `values` start at element `offset` of the output.
  virtual void inspect(const std::string& output, std::int64_t offset,
                       std::span<const float> values) = 0;
  // Of all that it has inspected since the last call.
  virtual Assessment conclude() = 0;
};

// Works out one of an algorithm's pictures from the main output, as that comes.
class Deriver : public Interface {
 public:
  // Takes the picture's next items.
  using Emit = std::function<void(std::span<const float>)>;

  virtual void take(std::span<const float> batch, const Emit& emit) = 0;
  virtual void finish(const Emit& /*emit*/) {}
};

// A fully specified task. Posing one is cheap: the costly parts come on request.
class Problem : public Interface {
 public:
  // Every parameter that applies, with defaults and derived values filled in.
  [[nodiscard]] virtual const Settings& settings() const = 0;
  // Signs that the settings are not what the user meant.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
  // What was worked out from the user's data, as sentences.
  [[nodiscard]] virtual std::vector<std::string> findings() const { return {}; }
  // Or that of a picture.
  [[nodiscard]] virtual Layout output_layout(const std::string& output) const = 0;
  // How much of that comes at a time.
  [[nodiscard]] virtual Layout output_batch(const std::string& output, const Device& device) const {
    return batch_of(output_layout(output), device);
  }
  // In the algorithm's `work_unit`.
  [[nodiscard]] virtual double work() const = 0;

  // Where an output or picture is an image to be used as it is: each value's 8-bit level. Otherwise
  // null.
  [[nodiscard]] virtual GreyScale grey_scale(const std::string& /*output*/) const {
    return nullptr;
  }
  [[nodiscard]] virtual std::unique_ptr<Deriver> make_deriver(const std::string& picture,
                                                              const Inputs& /*inputs*/) const {
    throw failure("there is no picture " + picture);
  }

  [[nodiscard]] virtual Array synthesize(const std::string& input) const {
    throw failure("there is no synthetic " + input);
  }
  [[nodiscard]] virtual std::unique_ptr<Check> make_check(const Inputs& inputs) const = 0;
  // Where the reference would take too long: a small synthetic problem of the same kind, which the
  // variant must get right with the same knobs. Otherwise null.
  [[nodiscard]] virtual std::unique_ptr<Problem> make_stand_in() const { return nullptr; }
};

struct VariantInfo {
  std::string name;
  std::string summary;
  std::vector<Knob> knobs;
  double tolerance = 0;  // the largest Assessment::error that passes
  Backend backend = Backend::cpu;
};

struct Variant : VariantInfo {
  // Throws `unsupported` for a problem beyond the device. The job refers to problem and device.
  std::function<std::unique_ptr<Job>(const Problem&, Device&, const Settings& knobs)> make_job;
};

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
  std::vector<ColumnSpec> columns;  // that a table's header may name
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

// Something to look at, which `run` saves if its flag names a file. It is the output of that name,
// or else is worked out from the main output.
struct PictureSpec {
  std::string name;
  std::string help;
};

// For a main output that is a table, with a row for each image of an input.
struct ResultColumns {
  std::vector<std::string> columns;
  std::string input;
};

struct Algorithm {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<InputSpec> inputs;
  std::vector<std::string> outputs;  // the main one first
  ResultColumns table;
  std::vector<PictureSpec> pictures;
  std::string history;  // the output, if any, with a figure for each iteration that should fall
  std::vector<std::string> own_stages;  // the names that it gives to StageClock::part
  std::vector<std::string> quality_figures;
  std::string work_unit;
  std::vector<Variant> variants;

  std::vector<Settings> examples;  // small and awkward problems that every variant must get right
  Settings benchmark;              // a typical problem that even one CPU thread solves in a second

  // From the settings and files that the user gave, and no defaults. Throws `bad_input`.
  std::function<std::unique_ptr<Problem>(const Settings& given, const Inputs& files)> pose;
};

// The seed of synthetic data, and of the choice of outputs to check.
inline Parameter seed_parameter() {
  return {.name = "seed",
          .type = Parameter::Type::integer,
          .help = "Seeds the synthetic data, and the sample of outputs that is checked",
          .fallback = "1",
          .range = {0, 4294967295}};
}

}  // namespace triptych
