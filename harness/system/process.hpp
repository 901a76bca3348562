// Other programs, started with no shell in between.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace triptych {

inline constexpr const char* kThisProgram = "/proc/self/exe";

struct Finished {
  int status = -1;  // the exit status, or −1 after a signal
  std::string output;
  std::string complaints;  // its standard error
};

// Waits for it. Returns nothing if there is no such program.
std::optional<Finished> run_process(std::vector<std::string> words);

// Replaces this process with a fresh one of the same program.
[[noreturn]] void restart_process(std::vector<std::string> words);

}  // namespace triptych
