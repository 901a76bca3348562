// Other programs, started with no shell in between.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include "backends/support/owner.hpp"

namespace triptych {

inline constexpr const char* kThisProgram = "/proc/self/exe";

struct Finished {
  int status = -1;  // the exit status, or −1 after a signal
  std::string output;
  std::string complaints;  // its standard error
};

// Runs a program and waits for it. Returns nothing if there is no such program.
std::optional<Finished> run_process(std::vector<std::string> words);

// A program that runs beside this one, and that does not outlive this object.
class ChildProcess : public Interface {
 public:
  // It inherits the descriptor `shared`, and has `more_variables`, each NAME=VALUE, in its
  // environment. What it prints goes to standard error. It starts with SIGTERM's default action.
  ChildProcess(const std::string& program, std::vector<std::string> words, int shared,
               std::vector<std::string> more_variables);
  ~ChildProcess() override { terminate(); }

  // Waits up to `seconds` for the process to exit, and then terminates it. Returns its status from
  // waitpid().
  int finish(double seconds);

 private:
  bool ends_within(double seconds);
  void terminate();

  int id_ = 0;
  std::optional<int> status_;
};

}  // namespace triptych
