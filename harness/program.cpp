#include "harness/program.hpp"

#include <csignal>
#include <cstdio>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/kernel_flags.hpp"
#include "harness/system/file.hpp"
#include "harness/worker/server.hpp"

namespace triptych {
namespace {

std::vector<std::string> all_flags(const std::vector<Command>& commands,
                                   const std::vector<Algorithm>& algorithms) {
  std::vector<std::string> names;
  for (const Flag& flag : kernel_flags()) names.push_back(flag.name);
  for (const Command& command : commands) {
    for (const Flag& flag : command.flags) names.push_back(flag.name);
  }
  for (const Algorithm& algorithm : algorithms) {
    for (const Parameter& parameter : case_parameters(algorithm)) names.push_back(parameter.name);
    for (const PictureSpec& picture : algorithm.pictures) names.push_back(picture.name);
  }
  return names;
}

int dispatch(Request request) {
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // Exceeding the file size limit is an error.
  const std::vector<Command> commands{
      devices_command(), list_command(),  info_command(),      new_command(),  run_command(),
      verify_command(),  sweep_command(), reproduce_command(), tune_command(), report_command(),
      compare_command(), bench_command(), live_command()};
  request.console.add_known_flags(all_flags(commands, request.algorithms));
  const Command* command = parse_arguments(commands, request);
  if (request.has("print-all")) request.console.print_all();
  const int status = command == nullptr ? kExitDone : command->run(request);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw file_error("standard output", "write");
  }
  return status;
}

}  // namespace

int run_program(const std::vector<Algorithm>& algorithms, std::span<char*> arguments) {
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  Console console;
  try {
    if (words.size() < 2 || words[1] != kWorkerCommand) {
      return dispatch({.algorithms = algorithms, .console = console, .words = words});
    }
    serve_as_worker(algorithms, words);
    return kExitDone;
  } catch (const std::exception&) {
    const Error error = current_error();
    console.say(std::string("error: ") + error.what());
    const bool usage =
        error.kind() == Error::Kind::bad_input || error.kind() == Error::Kind::unsupported;
    return usage ? kExitBadUsage : kExitWrong;
  }
}

}  // namespace triptych
