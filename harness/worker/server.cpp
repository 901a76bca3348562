#include "harness/worker/server.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>

#include "backends/support/text.hpp"
#include "harness/kernels/user_algorithm.hpp"
#include "harness/measure/local_executor.hpp"
#include "harness/worker/protocol.hpp"

namespace triptych {
namespace {

// Only the parent handles Ctrl-C, and the worker ends with it, even in the middle of a run.
void follow_parent() {
  static_cast<void>(std::signal(SIGINT, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // Exceeding the file size limit is an error.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_NAME, "triptych-worker");
}

// Those of this program, and those of users that requests have brought.
class KnownAlgorithms {
 public:
  explicit KnownAlgorithms(const std::vector<Algorithm>& built_in) : built_in_(built_in) {}

  const Algorithm& of(const Message& subject) {
    const std::string definition = subject.at("definition");
    if (definition.empty()) return find_algorithm(built_in_, subject.at("algorithm"));
    if (!loaded_.contains(definition))
      loaded_.emplace(definition, load_user_algorithm(unpack(definition), built_in_));
    return loaded_.at(definition);
  }

 private:
  const std::vector<Algorithm>& built_in_;
  std::map<std::string, Algorithm> loaded_;
};

// A worker that compiles does nothing else, and gives way to the one that measures.
void compile_kernel(const Case& subject, const Message& request) {
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, 0, kNiceness);
  subject.variant->file->compile(request.at("macros").get<Settings>().with(subject.knobs),
                                 request.at("device"));
}

Message carry_out(const Message& request, Executor& executor, KnownAlgorithms& algorithms,
                  const Channel& channel) {
  const auto subject = [&] {
    return case_from(request.at("case"), algorithms.of(request.at("case")));
  };
  const auto pass_on = [&channel](const Delivery& batch) { channel.send({{"delivery", batch}}); };
  switch (request.at("call").get<Call>()) {
    case Call::device:
      return executor.device(request.at("backend"));
    case Call::measure_traits:
      return executor.measure_traits(request.at("backend"));
    case Call::pose:
      return executor.pose(subject());
    case Call::fingerprint_input:
      return executor.fingerprint_input(subject(), request.at("input"));
    case Call::run:
      return executor.run(request.at("kind"));
    case Call::tear_down:
      return executor.tear_down();
    case Call::explain:
      return executor.explain(subject(), request.at("folder").get<std::string>());
    case Call::compile:
      compile_kernel(subject(), request);
      break;
    case Call::allow_direct_uploads:
      executor.allow_direct_uploads(request.at("is_allowed"));
      break;
    case Call::warm_up:
      executor.warm_up(subject());
      break;
    case Call::load:
      executor.load(subject());
      break;
    case Call::set_up:
      executor.set_up(request.at("stand_in"));
      break;
    case Call::open_outputs:
      executor.open_outputs(subject(), request.at("files"), pass_on);
      break;
    case Call::commit_outputs:
      executor.commit_outputs();
      break;
  }
  return nullptr;
}

}  // namespace

void serve_as_worker(const std::vector<Algorithm>& algorithms,
                     const std::vector<std::string>& words) {
  const int socket = words.size() == 4 ? static_cast<int>(to_number(words[2]).value_or(-1)) : -1;
  if (fcntl(socket, F_SETFD, FD_CLOEXEC) != 0)
    throw bad_input("only Triptych itself starts a worker");
  follow_parent();
  const Channel channel{Descriptor(socket)};
  KnownAlgorithms known(algorithms);
  LocalExecutor executor(static_cast<int>(parse_number(words[3])));
  while (const std::optional<Message> request = channel.receive()) {
    try {
      channel.send({{"result", carry_out(*request, executor, known, channel)}});
    } catch (const std::exception&) {
      const Error error = current_error();
      channel.send({{"error", error.what()}, {"kind", error.kind()}});
    }
  }
}

}  // namespace triptych
