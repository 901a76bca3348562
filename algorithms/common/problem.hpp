// A problem, and the check that judges its results.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"
#include "algorithms/common/outputs.hpp"
#include "algorithms/common/presentation.hpp"
#include "algorithms/contract.hpp"
#include "backends/error.hpp"

namespace triptych {

struct Assessment {
  double error = 0;                       // against the reference, in the units of a tolerance
  std::map<std::string, double> quality;  // against the ground truth, where there is one
  std::vector<std::string> warnings;      // about a result that is correct but useless
  std::string fault;                      // why the result is wrong, whatever its error
  double share_of_work = 1;               // of Problem::work(), if the run stopped by itself
};

// The values of one output that lie beyond a tolerance.
struct Mismatches {
  struct Element {
    std::int64_t index = 0;
    double value = 0;
    double right = 0;
    double difference = 0;  // infinite if the value is not finite
  };

  std::string output;
  std::int64_t checked = 0;
  std::int64_t count = 0;
  Element worst;

  void add(const Element& wrong) {
    if (count++ == 0 || wrong.difference > worst.difference) worst = wrong;
  }
};

// Holds the reference's results for one problem, and judges any number of runs by them.
class Check : public Interface {
 public:
  // `values` start at element `offset` of the output.
  virtual void inspect(const std::string& output, std::int64_t offset,
                       std::span<const float> values) = 0;
  // Assesses everything inspected since the last call.
  virtual Assessment conclude() = 0;

  // In place of inspect(), takes a whole output that is not float32.
  virtual void inspect_exactly(const std::string& /*output*/, std::span<const double> /*values*/) {}
  // What was wrong in the run that was concluded last, if the check can tell by element.
  [[nodiscard]] virtual Mismatches mismatches(double /*tolerance*/) const { return {}; }
  // The reference's values for a whole output. Empty if the check holds only some.
  [[nodiscard]] virtual std::vector<double> right_values(const std::string& /*output*/) const {
    return {};
  }
};

// Whether a problem and its job can go on with new values in their inputs.
struct Reuse {
  bool is_possible = false;
  std::vector<std::string> warnings;  // about the new values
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
  // The layout of an output or a picture.
  [[nodiscard]] virtual Layout output_layout(const std::string& output) const = 0;
  // The layout of one batch of that output.
  [[nodiscard]] virtual Layout output_batch(const std::string& output, const Device& device) const {
    return batch_of(output_layout(output), device);
  }
  // In the algorithm's `work_unit`.
  [[nodiscard]] virtual double work() const = 0;

  // The mapping to 8-bit levels, if the output or picture is an image to be used without rescaling.
  // Otherwise null.
  [[nodiscard]] virtual GreyScale grey_scale(const std::string& /*output*/) const {
    return nullptr;
  }
  [[nodiscard]] virtual std::unique_ptr<Deriver> make_deriver(const std::string& picture,
                                                              const Inputs& /*inputs*/) const {
    throw failure("there is no picture " + picture);
  }
  // Draws a picture of a whole main `result` that lies on a device, as the `target` does. Returns
  // false if only a Deriver on the host can.
  [[nodiscard]] virtual bool draw_on_device(const std::string& /*picture*/,
                                            const Inputs& /*inputs*/,
                                            ArrayView<const float> /*result*/,
                                            ArrayView<float> /*target*/) const {
    return false;
  }

  // Set if the main output is a table whose columns can be added to a list of images.
  [[nodiscard]] virtual std::optional<ImageColumns> image_columns(const Inputs& /*inputs*/) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual Array synthesize(const std::string& input) const {
    throw failure("there is no synthetic " + input);
  }
  [[nodiscard]] virtual std::unique_ptr<Check> make_check(const Inputs& inputs) const = 0;
  // Where the reference would take too long: a small synthetic problem of the same kind, which the
  // variant must get right with the same knobs. Otherwise null.
  [[nodiscard]] virtual std::unique_ptr<Problem> make_stand_in() const { return nullptr; }

  // What a Check would say of a whole result without the reference: a `fault` if it is useless, and
  // warnings. `results` has an array for each output.
  [[nodiscard]] virtual Assessment review(const Inputs& /*inputs*/,
                                          const Inputs& /*results*/) const {
    return {};
  }

  // For a plan, whose inputs `changed` have new values, and if they are arrays, their old shapes.
  // What was chosen from the first values, such as a scan's axis, stays. If reuse is not possible,
  // the plan poses a new problem.
  virtual Reuse take_new_values(const Inputs& /*inputs*/,
                                std::span<const std::string> /*changed*/) {
    return {};
  }

  // For an algorithm that has a KernelContract.
  [[nodiscard]] virtual KernelSignature kernel_signature() const { return {}; }
};

}  // namespace triptych
