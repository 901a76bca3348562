#include "harness/system/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "harness/system/file.hpp"

namespace triptych {
namespace {

// A file in memory for a child to write to. Unlike a pipe, it never fills up.
class Capture {
 public:
  Capture() : file_(memfd_create("capture", MFD_CLOEXEC)) {
    if (descriptor() < 0) throw file_error("a program's output", "capture");
  }

  [[nodiscard]] int descriptor() const { return file_.get(); }
  [[nodiscard]] std::string text() const {
    return read_file(fmt::format("/proc/self/fd/{}", descriptor()));
  }

 private:
  Descriptor file_;
};

std::vector<char*> to_argv(std::vector<std::string>& words) {
  std::vector<char*> argv(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  return argv;
}

}  // namespace

std::optional<Finished> run_process(std::vector<std::string> words) {
  const Capture output;
  const Capture complaints;
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, complaints.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const std::vector<char*> argv = to_argv(words);
  const int error =
      posix_spawnp(&child, words.at(0).c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) return std::nullopt;
  errno = error;
  if (error != 0) throw file_error(words.front(), "start");

  int status = 0;
  const bool exited = waitpid(child, &status, 0) == child && WIFEXITED(status);
  return Finished{exited ? WEXITSTATUS(status) : -1, output.text(), complaints.text()};
}

void restart_process(std::vector<std::string> words) {
  static_cast<void>(std::fflush(nullptr));
  // By its own path, the process keeps its name. That fails if the file has been replaced since.
  execv(std::filesystem::read_symlink(kThisProgram).c_str(), to_argv(words).data());
  execv(kThisProgram, to_argv(words).data());
  throw file_error(kThisProgram, "start afresh");
}

}  // namespace triptych
