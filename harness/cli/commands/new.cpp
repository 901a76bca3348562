// `new`, which writes the files that a user starts from.
#include <fmt/core.h>

#include "harness/cli/commands.hpp"
#include "harness/kernels/starters.hpp"
#include "harness/kernels/user_algorithm.hpp"

namespace triptych {
namespace {

int write_starter(const Request& request) {
  const std::string& kind = request.operands.at(0);
  const std::string& path = request.operands.at(1);
  if (kind == "problem") {
    const Path problem = write_starter_problem(path, request.algorithms);
    fmt::print("Wrote {}. Check it with: triptych verify {}\n", shell_word(path),
               shell_word(problem));
    return kExitDone;
  }
  const Algorithm& algorithm = find_algorithm(request.algorithms, kind);
  require_contract(algorithm, request.algorithms);
  write_starter_kernel(algorithm, path);
  fmt::print("Wrote {1}. Check it with: triptych verify {0} --kernel {1}\n", kind,
             shell_word(path));
  return kExitDone;
}

}  // namespace

Command new_command() {
  return {
      .name = "new",
      .summary = "Write a kernel, or a problem with kernels, to start your own from",
      .operands = {"WHAT", "An algorithm and a .cu, .comp or .cpp file; or 'problem' and a folder",
                   2, 2},
      .run = write_starter};
}

}  // namespace triptych
