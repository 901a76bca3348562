// Problems with their inputs and reference results, made once for all the cases that share them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/cases/input_files.hpp"

namespace triptych {

struct Workload {
  std::shared_ptr<const Problem> problem;
  Inputs inputs;
  std::shared_ptr<Check> check;
  std::shared_ptr<const Workload> stand_in;  // see Problem::make_stand_in
};

class Workloads {
 public:
  // Reads the files that `given` names, and makes nothing else. Throws `bad_input`.
  std::shared_ptr<const Problem> pose(const Algorithm& algorithm, const Settings& given);
  // The files that `given` names, and synthetic data for the other inputs.
  Inputs inputs_of(const Algorithm& algorithm, const Settings& given, const Problem& problem);
  Workload load(const Algorithm& algorithm, const Settings& given);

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

  InputFiles files_;
  Posed last_;
  LatestArrays synthetic_;
  std::map<std::string, Checks> checks_;
};

}  // namespace triptych
