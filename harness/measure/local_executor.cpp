#include "harness/measure/local_executor.hpp"

#include <utility>

#include "algorithms/element_check.hpp"
#include "harness/kernels/kernel_variant.hpp"
#include "harness/kernels/user_algorithm.hpp"
#include "harness/measure/explanation.hpp"

namespace triptych {
namespace {

// The choices and toggles of the problem, which select the kernels that run.
Settings choices_of(const Case& subject) {
  std::vector<Parameter> parameters = subject.algorithm->parameters;
  std::erase_if(parameters, [](const Parameter& parameter) {
    return parameter.type != Parameter::Type::choice && parameter.type != Parameter::Type::toggle;
  });
  return subject.problem.only(names_of(parameters));
}

// The algorithm's first example, with the case's variant, knobs and choices. Nothing if the
// algorithm has no examples.
std::optional<Case> small_case_like(const Case& subject) {
  const Algorithm& algorithm = *subject.algorithm;
  if (algorithm.examples.empty()) return std::nullopt;
  const Settings example = parse_settings(case_parameters(algorithm), algorithm.examples.front());
  Case small = make_case(algorithm, *subject.variant, example.with(subject.knobs));
  try {
    const Settings with_choices = small.problem.with(choices_of(subject));
    static_cast<void>(algorithm.pose(with_choices, {}));
    small.problem = with_choices;
  } catch (const Error&) {
    return small;  // Some choices need the user's own files.
  }
  return small;
}

// Outputs reach their files as float32.
void require_unrounded(const Layout& layout, std::span<const float> values) {
  if (layout.integer_type.empty() || largest_magnitude(values) < 0x1p24F) return;
  throw bad_input("`output` would round this result, whose whole numbers reach 2^24");
}

}  // namespace

DeviceStatus LocalExecutor::device(Backend backend) {
  if (!devices_.has(backend)) return {.why_not = devices_.why_not(backend)};
  Device& opened = devices_.get(backend);
  return {.info = opened.info(),
          .open_ms = devices_.open_ms(backend),
          .limits = opened.read_limits(),
          .reports_energy = opened.read_energy_mj().has_value()};
}

std::map<std::string, double> LocalExecutor::measure_traits(Backend backend) {
  Device& opened = devices_.get(backend);
  opened.limit_memory(0);
  std::map<std::string, double> traits = opened.measure_traits();
  for (const auto& [resource, rate] : opened.measure_ceilings())
    traits[names_of(resource).key] = rate;
  return traits;
}

void LocalExecutor::allow_direct_uploads(bool is_allowed) {
  workloads_.upload_directly_to(is_allowed ? &devices_.get(Backend::cuda) : nullptr);
}

PosedProblem LocalExecutor::pose(const Case& subject) {
  const auto problem = workloads_.pose(*subject.algorithm, subject.problem);
  PosedProblem posed{problem->settings(), problem->work(), workloads_.files().warnings(),
                     problem->findings()};
  std::ranges::move(problem->warnings(), std::back_inserter(posed.warnings));
  if (!subject.algorithm->definition.empty()) {
    posed.macros = problem_macros(subject.algorithm->parameters, *problem);
    posed.suits_kernel_files = problem->kernel_signature().why_unsupported.empty();
  }
  return posed;
}

std::string LocalExecutor::fingerprint_input(const Case& subject, const std::string& input) {
  const Algorithm& algorithm = *subject.algorithm;
  return fingerprint_of(workloads_.files().read(algorithm, subject.problem),
                        *std::ranges::find(algorithm.inputs, input, &InputSpec::name));
}

// The small problem has workloads of its own, so that it displaces no input and adds no warning.
void LocalExecutor::warm_up(const Case& subject) {
  if (subject.variant->file != nullptr) return;  // Its first run, on the twin, is never a sample.
  if (!warmed_.insert(implementation_of(subject) + to_string(choices_of(subject))).second) return;
  const std::optional<Case> small = small_case_like(subject);
  if (!small) return;
  try {
    Workloads own;
    Windows windows;
    Trial(*small, own.load(*small->algorithm, small->problem), device_of(subject), windows).run();
  } catch (const std::exception&) {
    // Any other fault will show in the case itself.
    if (current_error().kind() == Error::Kind::device_lost) throw;
  }
}

void LocalExecutor::load(const Case& subject) {
  trial_.reset();
  loaded_case_ = subject;
  loaded_workload_ = workload_of(subject);
}

// An engine that finds no room beside the inputs gets the whole device.
void LocalExecutor::set_up(StandIn stand_in) {
  const bool shares_device = loaded_workload_.inputs.has_direct_uploads();
  try {
    make_trial(stand_in);
  } catch (const Error& error) {
    if (!shares_device || error.kind() != Error::Kind::unsupported) throw;
    allow_direct_uploads(false);
    device_of(loaded_case_).synchronize();  // Only then is their memory free.
    loaded_workload_ = workload_of(loaded_case_);
    make_trial(stand_in);
  }
}

void LocalExecutor::make_trial(StandIn stand_in) {
  Workload workload = std::exchange(loaded_workload_, {});
  if (stand_in == StandIn::skip) workload.stand_in = nullptr;
  trial_ =
      std::make_unique<Trial>(loaded_case_, std::move(workload), device_of(loaded_case_), windows_);
}

// A case that throws gives back its device memory at once.
Run LocalExecutor::run(RunKind kind) {
  std::unique_ptr<Trial> trial = std::move(trial_);
  Run run = kind == RunKind::with_parts ? trial->run_with_parts()
                                        : trial->run(kind == RunKind::saving ? observer_ : nullptr);
  if (kind == RunKind::with_energy && run.fault.empty())
    run.energy_mj = trial->measure_energy_mj(run);
  trial_ = std::move(trial);
  return run;
}

SetupRecord LocalExecutor::tear_down() {
  return std::exchange(trial_, nullptr)->setup_record();
}

void LocalExecutor::open_outputs(const Case& subject, const OutputFiles& files,
                                 const DeliveryListener& listener) {
  const Algorithm& algorithm = *subject.algorithm;
  const auto problem = workloads_.pose(algorithm, subject.problem);
  const auto inputs = [&] { return workloads_.inputs_of(algorithm, subject.problem, *problem); };
  std::vector<Path> files_read = user_files_of(algorithm);
  std::ranges::copy(workloads_.files().paths_read(), std::back_inserter(files_read));
  writers_.reset();
  writers_ = std::make_unique<OutputWriters>(algorithm, problem, files, inputs, files_read);
  const std::string exact =
      subject.variant->file != nullptr && !files.output.empty() ? algorithm.outputs.front() : "";
  observer_ = [this, problem, listener, exact, history = algorithm.history](
                  const std::string& output, std::span<const float> values) {
    if (output == exact) require_unrounded(problem->output_layout(output), values);
    writers_->append(output, values);
    const Layout layout = problem->output_layout(output);
    Delivery delivery{output, std::ssize(values) / layout.item_size(), layout.item_count()};
    if (output == history) delivery.history.assign(values.begin(), values.end());
    listener(delivery);
  };
}

void LocalExecutor::commit_outputs() {
  observer_ = nullptr;
  std::exchange(writers_, nullptr)->commit();
}

std::string LocalExecutor::explain(const Case& subject, const Path& folder) {
  trial_.reset();
  return save_explanation(subject, workload_of(subject), devices_, folder);
}

Workload LocalExecutor::workload_of(const Case& subject) {
  if (subject.variant->file == nullptr) return workloads_.load(*subject.algorithm, subject.problem);
  return workloads_.load_for_kernel_file(*subject.algorithm, subject.problem);
}

// Cases are planned only for working backends, so a missing device means that it was lost.
Device& LocalExecutor::device_of(const Case& subject) {
  const Backend backend = subject.variant->backend;
  if (devices_.has(backend)) return devices_.get(backend);
  throw Error(Error::Kind::device_lost, cannot_run(backend, devices_.why_not(backend)).what());
}

}  // namespace triptych
