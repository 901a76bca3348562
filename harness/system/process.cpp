#include "harness/system/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>

#include "backends/support/stopwatch.hpp"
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

ChildProcess::ChildProcess(const std::string& program, std::vector<std::string> words, int shared,
                           std::vector<std::string> more_variables) {
  for (const char* const* variable = environ; *variable != nullptr; ++variable)
    more_variables.emplace_back(*variable);

  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, shared, shared);  // This clears its close-on-exec.
  if (fcntl(STDERR_FILENO, F_GETFD) == 0)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  sigset_t signals{};
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  posix_spawnattr_t attributes{};
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  const int error = posix_spawn(&id_, program.c_str(), &actions, &attributes, to_argv(words).data(),
                                to_argv(more_variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw file_error(program, "start");
}

int ChildProcess::finish(double seconds) {
  if (!ends_within(seconds)) terminate();
  return status_.value_or(0);
}

bool ChildProcess::ends_within(double seconds) {
  for (const Stopwatch stopwatch; !status_ && stopwatch.seconds() < seconds;) {
    if (int status = 0; waitpid(id_, &status, WNOHANG) != 0) {
      status_ = status;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  return status_.has_value();
}

// SIGTERM comes first, since that lets the process remove its temporary files.
void ChildProcess::terminate() {
  constexpr double kGraceSeconds = 2;
  constexpr double kSecondsToDie = 60;
  if (status_) return;
  kill(id_, SIGTERM);
  if (ends_within(kGraceSeconds)) return;
  kill(id_, SIGKILL);
  ends_within(kSecondsToDie);
}

}  // namespace triptych
