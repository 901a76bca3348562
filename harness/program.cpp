#include "harness/program.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "backends/support/host_memory.hpp"
#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/system/file.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

// By default, OpenMP's idle threads spin for milliseconds. On a machine with anything else to do,
// software OpenGL included, that adds whole time slices to short cases. The runtime reads its
// settings as it loads, so changing them takes a fresh start.
void shorten_spinning(const std::vector<std::string>& words) {
  for (const char* setting :
       {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY", "OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"}) {
    if (std::getenv(setting) != nullptr) return;  // The user has taken charge.
  }
  setenv("GOMP_SPINCOUNT", "1000", 1);
  restart_process(words);
}

int dispatch(Request request) {
  shorten_spinning(request.words);
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // A file past its limit is then an error.
  const std::vector<Command> commands{
      devices_command(), list_command(),      info_command(),   run_command(),    verify_command(),
      sweep_command(),   reproduce_command(), tune_command(),   report_command(), compare_command(),
      bench_command(),   live_command(),      startup_command()};
  const Command* command = parse_arguments(commands, request);
  const int status = command == nullptr ? kExitDone : command->run(request);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw file_error("standard output", "write");
  }
  return status;
}

}  // namespace

int run_program(const std::vector<Algorithm>& algorithms, std::span<char*> arguments) {
  try {
    return dispatch({.algorithms = algorithms, .words = {arguments.begin(), arguments.end()}});
  } catch (const Error& error) {
    say(std::string("error: ") + error.what());
    const bool usage =
        error.kind() == Error::Kind::bad_input || error.kind() == Error::Kind::unsupported;
    return usage ? kExitBadUsage : kExitWrong;
  } catch (const std::filesystem::filesystem_error& error) {
    say("error: " + error.path1().string() + ": " + error.code().message());
    return kExitBadUsage;
  } catch (const std::bad_alloc&) {
    say(std::string("error: ") + host_memory_refused().what());
    return kExitBadUsage;
  } catch (const std::exception& error) {
    say(std::string("error: ") + error.what());
    return kExitWrong;
  }
}

}  // namespace triptych
