// Problems with their inputs and reference results, made once for all the cases that share them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/cases/input_files.hpp"

namespace triptych {

inline constexpr const char* kTwinInputs =
    "on the second set of inputs, in which those from files are halved";

struct Workload {
  std::shared_ptr<const Problem> problem;
  Inputs inputs;
  std::shared_ptr<Check> check;
  std::shared_ptr<const Workload> stand_in;  // see Problem::make_stand_in
  // For a kernel file, whose runs alternate between the two: the same problem with other values. It
  // has no check if the results are known only for the given inputs.
  std::shared_ptr<const Workload> twin;
};

// Null if the problem needs none.
std::shared_ptr<const Workload> stand_in_for(const Algorithm& algorithm, const Problem& problem);

class Workloads {
 public:
  // Reads the files that `given` names, and makes nothing else. Throws `bad_input`.
  std::shared_ptr<const Problem> pose(const Algorithm& algorithm, const Settings& given);
  // The files that `given` names, and synthetic data for the other inputs.
  Inputs inputs_of(const Algorithm& algorithm, const Settings& given, const Problem& problem);
  Workload load(const Algorithm& algorithm, const Settings& given);
  // With a twin, and the arrays of the algorithm's contract.
  Workload load_for_kernel_file(const Algorithm& algorithm, const Settings& given);

  // As InputFiles::upload_directly_to(). A problem depends on where its inputs lie, so it is posed
  // again.
  void upload_directly_to(const Device* device) {
    files_.upload_directly_to(device);
    last_ = {};
  }

  InputFiles& files() { return files_; }

 private:
  struct Checks {
    std::shared_ptr<Check> own;
    std::shared_ptr<const Workload> stand_in;
  };

  // The last problem is cached: posing may scan the user's data, and one run poses several times.
  struct Posed {
    const Algorithm* algorithm = nullptr;
    Settings given;
    std::shared_ptr<const Problem> problem;
  };

  enum class Values : std::uint8_t { as_given, other };
  Workload load_by_contract(const Algorithm& algorithm, const Settings& given, Values values);

  InputFiles files_;
  Posed last_;
  LatestArrays synthetic_;
  std::map<std::string, Checks> checks_;
  std::map<std::string, Workload> for_kernel_files_;
};

}  // namespace triptych
