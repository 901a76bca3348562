// The common interface: all that the harness knows of an algorithm.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/common/input_spec.hpp"
#include "algorithms/common/problem.hpp"
#include "algorithms/common/variant.hpp"

namespace triptych {

struct Algorithm {
  std::string name;
  std::string summary;

  // What it takes and gives.
  std::vector<Parameter> parameters;
  std::vector<InputSpec> inputs;
  std::vector<std::string> outputs;  // the main one first

  // How a client may present the results. All three are optional.
  ResultColumns table;
  std::vector<PictureSpec> pictures;
  std::string history;  // an output with a figure for each iteration, which should fall

  // What is measured.
  std::vector<std::string> own_stages;  // the names that it gives to StageClock::part
  std::vector<std::string> quality_figures;
  std::string work_unit;
  std::vector<Variant> variants;
  std::vector<Settings> examples;  // small and awkward problems that every variant must get right
  Settings benchmark;              // a typical problem that even one CPU thread solves in a second
  std::optional<KernelContract> contract;  // if users' kernels can solve its problems

  // Builds a problem from the settings that the user gave, without defaults, and from inputs that
  // have been through prepare_input(). Throws `bad_input`.
  std::function<std::unique_ptr<Problem>(const Settings& given, const Inputs& files)> pose;

  // If it was made from users' files: all that another process needs to make it again.
  std::string definition;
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
