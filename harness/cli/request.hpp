// A command, and what the user typed for it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/cli/console.hpp"
#include "harness/runner/runner.hpp"

namespace triptych {

inline constexpr int kExitDone = 0;
inline constexpr int kExitWrong = 1;     // a wrong result, a failed case or a regression
inline constexpr int kExitBadUsage = 2;  // bad usage, bad input or a missing backend

struct Request {
  std::vector<Algorithm> algorithms;  // with any that the user's files make or extend
  Console& console;
  std::vector<std::string> words;  // the whole command line
  std::vector<std::string> operands;
  Settings flags;                        // the command's own, as typed
  const Algorithm* algorithm = nullptr;  // the algorithm that was named
  Settings settings;                     // the algorithm's flags, as typed

  [[nodiscard]] bool has(const std::string& flag) const { return flags.has(flag); }
  // The value of a flag that has been given, or `fallback`.
  [[nodiscard]] double number(const Parameter& flag, double fallback) const;
  // The file that a flag names, or nothing if it has not been given.
  [[nodiscard]] std::string path(const std::string& flag) const;
  // The GPU's index, from --device or else from this process's rank under a launcher.
  [[nodiscard]] int device() const;

  // A runner that reports to the console, and the parts of a request as the flags give them.
  [[nodiscard]] Runner runner() const;
  [[nodiscard]] Scope scope() const;
  [[nodiscard]] Sampling sampling() const;
  [[nodiscard]] Storage storage() const;

  // The algorithm that was named, or else all.
  [[nodiscard]] std::vector<const Algorithm*> chosen_algorithms() const;
  // As one would type it into a shell.
  [[nodiscard]] std::string command_line() const;
};

struct Flag {
  std::string name;
  std::string placeholder;  // empty for a switch
  std::string help;
};

inline constexpr const char* kAlgorithmOperand = "ALGORITHM";
inline constexpr int kAnyNumber = 1 << 20;

struct Operands {
  std::string name;
  std::string help;
  int min_count = 0;
  int max_count = 0;
  int algorithm_at = name == kAlgorithmOperand ? 0 : -1;  // the operand that names an algorithm
};

struct Command {
  // Which of the flags that an algorithm declares the command takes.
  enum class Takes : std::uint8_t {
    nothing,
    common,   // knobs, conditions and the seed
    problem,  // the algorithm's own parameters
    values,   // all, and its pictures
    lists,    // all, each with a list
  };

  std::string name;
  std::string summary;
  Operands operands;
  std::string algorithm;  // set if the command is for one algorithm only
  Takes takes = Takes::nothing;
  Settings defaults;           // for its help, where they differ from the algorithm's
  bool takes_kernels = false;  // whether its algorithm may be a problem file, or get kernel files
  std::vector<Flag> flags;
  int (*run)(const Request&) = nullptr;
};

// Quoted, if a shell would need that.
std::string shell_word(const std::string& word);

// Flags that several commands share.
Flag backend_flag();
Flag variant_flag();
Flag backends_flag();
Flag variants_flag();
Flag device_flag();
Flag timeout_flag();
Flag explain_flag();
Flag shard_flag();
Flag json_flag();
Flag print_all_flag();
Flag budget_flag(const std::string& fallback);
Flag samples_flag();

}  // namespace triptych
