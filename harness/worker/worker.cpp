#include "harness/worker/worker.hpp"

#include "harness/worker/compiler_pool.hpp"
#include "harness/worker/connection.hpp"

namespace triptych {
namespace {

std::string compile_key(const Case& subject) {
  return subject.variant->file->hash + describe(subject);
}

}  // namespace

Worker::Worker(WorkerOptions options)
    : options_(std::move(options)), connection_(std::make_unique<Connection>(options_)) {}

Worker::~Worker() = default;

DeviceStatus Worker::device(Backend backend) {
  if (!devices_.contains(backend)) {
    devices_.emplace(backend, connection_->call(Call::device, {{"backend", backend}}));
  }
  return devices_.at(backend);
}

std::map<std::string, double> Worker::measure_traits(Backend backend) {
  return connection_->call(Call::measure_traits, {{"backend", backend}});
}

void Worker::allow_direct_uploads(bool is_allowed) {
  connection_->call(Call::allow_direct_uploads, {{"is_allowed", is_allowed}});
}

PosedProblem Worker::pose(const Case& subject) {
  const std::pair key(subject.algorithm, subject.problem.values());
  if (!problems_.contains(key)) {
    problems_.emplace(key, connection_->call(Call::pose, {{"case", subject}}));
  }
  return problems_.at(key);
}

std::string Worker::fingerprint_input(const Case& subject, const std::string& input) {
  return connection_->call(Call::fingerprint_input, {{"case", subject}, {"input", input}});
}

void Worker::warm_up(const Case& subject) {
  connection_->call(Call::warm_up, {{"case", subject}}, options_.timeout_seconds);
}

bool Worker::can_compile(const Case& subject) {
  const KernelFile* file = subject.variant->file.get();
  return file != nullptr && file->compile && pose(subject).suits_kernel_files;
}

void Worker::compile_ahead(std::span<const Case> cases) {
  for (const Case& subject : cases) {
    if (!can_compile(subject)) continue;
    if (compilers_ == nullptr) compilers_ = std::make_unique<CompilerPool>(options_);
    compilers_->add(compile_key(subject), {{"case", subject},
                                           {"macros", pose(subject).macros},
                                           {"device", info(subject.variant->backend)}});
  }
}

void Worker::finish_compiling() {
  if (compilers_ != nullptr) compilers_->await_all();
}

// The inputs and the reference's results are made while the kernel compiles.
void Worker::load(const Case& subject) {
  const bool is_file = subject.variant->file != nullptr;
  case_runs_in_process_ = is_file && subject.variant->backend == Backend::cpu;
  is_tainted_ = false;
  compile_ahead({&subject, 1});
  try {
    connection_->call(Call::load, {{"case", subject}},
                      is_file ? generous_timeout(options_) : kNoTimeout);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::failure || !is_file) throw;
    throw failure(std::string("in the reference, ") + error.what());
  }
  if (can_compile(subject)) compilers_->await(compile_key(subject));
  const Backend backend = subject.variant->backend;
  if (compilers_ != nullptr && (backend == Backend::cpu || info(backend).software))
    finish_compiling();
}

void Worker::set_up(StandIn stand_in) {
  connection_->call(Call::set_up, {{"stand_in", stand_in}}, options_.timeout_seconds);
}

Run Worker::run(RunKind kind) {
  const double seconds =
      kind == RunKind::with_energy ? generous_timeout(options_) : options_.timeout_seconds;
  Run run = connection_->call(Call::run, {{"kind", kind}}, seconds);
  is_tainted_ |= case_runs_in_process_ && !run.fault.empty();
  return run;
}

SetupRecord Worker::tear_down() {
  SetupRecord record = connection_->call(Call::tear_down, {}, options_.timeout_seconds);
  if (is_tainted_) connection_->end_process();
  return record;
}

void Worker::open_outputs(const Case& subject, const OutputFiles& files,
                          const DeliveryListener& listener) {
  connection_->listen(listener);
  connection_->call(Call::open_outputs, {{"case", subject}, {"files", files}});
}

void Worker::commit_outputs() {
  connection_->call(Call::commit_outputs, {});
}

std::string Worker::explain(const Case& subject, const Path& folder) {
  std::string sentence = connection_->call(
      Call::explain, {{"case", subject}, {"folder", folder.string()}}, generous_timeout(options_));
  connection_->end_process();  // It has run a faulty kernel.
  return sentence;
}

Timing Worker::measure_startup(Backend backend) const {
  std::vector<double> samples_ms(3);
  for (double& ms : samples_ms) {
    const DeviceStatus status = Worker(options_).device(backend);
    if (!status.info) throw failure("a new process could not start it: " + status.why_not);
    ms = status.open_ms;
  }
  return summarize(samples_ms);
}

}  // namespace triptych
