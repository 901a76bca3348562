#include "harness/worker/connection.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cstring>

#include "backends/support/stopwatch.hpp"
#include "backends/support/text.hpp"
#include "harness/worker/server.hpp"

namespace triptych {
namespace {

constexpr double kSecondsToExit = 30;  // for the worker to free its memory and close its devices

// By default, OpenMP's idle threads spin for milliseconds. On a machine with anything else to do,
// software OpenGL included, that adds whole time slices to short cases.
std::vector<std::string> openmp_variables() {
  for (const char* name :
       {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY", "OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"}) {
    if (std::getenv(name) != nullptr) return {};  // The user has configured OpenMP.
  }
  return {"GOMP_SPINCOUNT=1000"};
}

// If a standard stream is closed, a new socket reuses its descriptor and would receive printed
// text. So move the socket above stderr.
Descriptor beyond_standard_streams(int socket) {
  Descriptor moved(fcntl(socket, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  close(socket);
  return moved;
}

// `status` is from waitpid().
Error early_end(int status) {
  if (!WIFSIGNALED(status)) {
    return failure(fmt::format("the worker process exited with status {}", WEXITSTATUS(status)));
  }
  if (WTERMSIG(status) == SIGKILL) {
    return failure("the worker process was killed, as happens when the system runs out of memory");
  }
  return failure(fmt::format("the worker process crashed: {}", strsignal(WTERMSIG(status))));
}

}  // namespace

// An idle worker exits when its channel closes, and so lets drivers and profilers save their data.
Connection::~Connection() {
  channel_.close();
  if (process_ != nullptr) process_->finish(kSecondsToExit);
}

Message Connection::call(Call name, Message arguments, double timeout_seconds) {
  require_not_cancelled();
  if (process_ == nullptr) start();
  arguments["call"] = name;
  channel_.send(arguments);

  Message answer;
  try {
    answer = await_answer(timeout_seconds);
  } catch (...) {
    process_.reset();
    throw;
  }
  if (answer.contains("result")) return answer.at("result");
  const Error::Kind kind = answer.at("kind");
  if (kind == Error::Kind::device_lost) process_.reset();
  throw Error(kind, answer.at("error"));
}

void Connection::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw file_error(options_.program, "connect to");
  }
  channel_ = Channel(beyond_standard_streams(ends[0]));
  const Descriptor far_end = beyond_standard_streams(ends[1]);
  const std::vector<std::string> words{"triptych", kWorkerCommand, std::to_string(far_end.get()),
                                       std::to_string(options_.device)};
  process_ =
      std::make_unique<ChildProcess>(options_.program, words, far_end.get(), openmp_variables());
}

Message Connection::await_answer(double timeout_seconds) {
  constexpr int kPollMs = 50;
  for (const Stopwatch stopwatch;;) {
    if (channel_.is_ready_within(kPollMs)) {
      std::optional<Message> message = channel_.receive();
      if (!message) throw early_end(process_->finish(kSecondsToExit));
      if (!message->contains("delivery")) return std::move(*message);
      listener_(message->at("delivery"));
    }
    require_not_cancelled();
    if (stopwatch.seconds() > timeout_seconds) {
      throw failure(fmt::format("it did not end within the `timeout` of {} s",
                                format_number(timeout_seconds)));
    }
  }
}

void Connection::require_not_cancelled() const {
  if (options_.stop.stop_requested()) throw Error(Error::Kind::cancelled, "cancelled");
}

}  // namespace triptych
