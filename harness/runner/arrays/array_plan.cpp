#include "harness/runner/arrays/array_plan.hpp"

#include <cmath>

#include "backends/support/text.hpp"
#include "harness/measure/measure.hpp"
#include "harness/runner/tuned_knobs.hpp"
#include "harness/runner/variant_choice.hpp"

namespace triptych {
namespace {

bool has_device_array(const SuppliedInputs& inputs) {
  return std::ranges::any_of(inputs, [](const auto& named) {
    const auto* array = std::get_if<BorrowedArray>(&named.second);
    return array != nullptr && array->memory() == Memory::cuda;
  });
}

// The host reads those, with no need of the device.
bool has_only_tables(const SuppliedInputs& inputs) {
  return std::ranges::none_of(inputs, [](const auto& named) {
    return std::holds_alternative<BorrowedArray>(named.second);
  });
}

bool is_alike(const Layout& one, const Layout& other) {
  return one.shape == other.shape && one.spacing == other.spacing;
}

void require_apart(const Targets& targets, const Inputs& inputs) {
  const std::less<> is_before;
  for (const auto& [result, target] : targets) {
    for (const auto& [name, array] : inputs.arrays) {
      const ArrayView<const float> input = array->view();
      if (is_before(target.data(), input.data() + input.size()) &&
          is_before(input.data(), target.data() + target.size())) {
        throw bad_input("`out` shares memory with `" + name + "`, and inputs are never changed");
      }
    }
  }
}

void require_finite_result(ArrayView<const float> result) {
  if (std::isfinite(range_of_values(result).sum_of_squares)) return;
  throw failure(
      "the result has values that are NaN or infinite, as when inputs are too large for float32");
}

}  // namespace

ArrayPlan::ArrayPlan(const std::vector<Algorithm>& algorithms, PlanRequest request,
                     const PlanCall& call)
    : devices_(request.scope.device),
      session_(algorithms, {.listener = request.listener}, request.scope, Rivals::left_out, this),
      algorithm_(session_.algorithm()),
      is_untuned_(request.is_untuned),
      is_checked_(request.is_checked),
      given_(with_names_of(request.inputs, session_.parsed_settings(algorithm_))
                 .only(names_of(algorithm_.parameters))) {
  if (has_device_array(request.inputs)) info(Backend::cuda);
  uploads_to_ = device_for_uploads();
  if (uploads_to_ != nullptr) supplied_ = request.inputs;
  in_order(call, [&] { read_inputs(request.inputs); });
  set_up(call);
}

// Device memory is freed on its own device, and after the last call's work.
ArrayPlan::~ArrayPlan() {
  catch_fault([&] {
    in_order({}, [&] {
      results_.reset();
      job_.reset();
      problem_.reset();
      inputs_ = {};
    });
  });
}

DeviceStatus ArrayPlan::device(Backend backend) {
  if (!devices_.has(backend)) return {.why_not = devices_.why_not(backend)};
  const DeviceInfo& opened = devices_.get(backend).info();
  if constexpr (kBuiltWithCuda) {
    if (backend == Backend::cuda && cuda_calls_ == nullptr)
      cuda_calls_ = std::make_shared<cuda::CallOrder>(opened.index);
  }
  return {.info = opened};
}

PosedProblem ArrayPlan::pose(const Case& /*subject*/) {
  return {problem_->settings(), problem_->work()};
}

void ArrayPlan::in_order(const PlanCall& call, const std::function<void()>& work) {
  if constexpr (kBuiltWithCuda) {
    if (cuda_calls_ != nullptr) {
      cuda_calls_->run(call.stream, work);
      return;
    }
  }
  work();
}

const Device* ArrayPlan::device_for_uploads() {
  if (!has_raw_input(algorithm_, given_)) return nullptr;
  const bool is_allowed =
      allows_direct_uploads(VariantChoice(session_).first(), session_.scope().settings);
  return is_allowed ? &devices_.get(Backend::cuda) : nullptr;
}

void ArrayPlan::read_inputs(const SuppliedInputs& supplied) {
  InputFiles files;
  files.upload_directly_to(uploads_to_);
  inputs_ = files.read(algorithm_, given_, supplied);
  warn(files.warnings());
}

void ArrayPlan::pose_problem() {
  results_.reset();
  job_.reset();
  problem_ = algorithm_.pose(given_, inputs_);
  ++generation_;
  has_solved_ = false;
  placeholders_.clear();
  for (const auto& [name, array] : inputs_.arrays) {
    if (is_constant(array->view())) placeholders_.insert(name);
  }
  for (const std::string& finding : problem_->findings()) session_.remark(finding);
  warn(problem_->warnings());
  for (const InputSpec& input : algorithm_.inputs) {
    if (given_.has(input.name) || input.synthesized_from.empty()) continue;
    inputs_.arrays[input.name] = std::make_shared<Array>(problem_->synthesize(input.name));
  }
}

// A plan that has run stays on its backend, whose thread the caller has chosen.
void ArrayPlan::set_up(const PlanCall& call) {
  in_order(call, [&] { pose_problem(); });
  if (case_.variant != nullptr) {
    in_order(call, [&] { set_up_on(*case_.variant); });
    return;
  }

  VariantChoice choice(session_);
  for (const Variant* variant = &choice.first(); job_ == nullptr;) {
    try {
      in_order(call, [&] { set_up_on(*variant); });
    } catch (const Error& error) {
      const Variant* next = error.kind() == Error::Kind::unsupported ? choice.next() : nullptr;
      if (next == nullptr) throw;
      session_.remark(choice_goes_on(*variant, error.what(), *next));
      variant = next;
    }
  }
}

// An engine that finds no room beside the inputs gets the whole device.
void ArrayPlan::set_up_on(const Variant& variant) {
  try {
    make_job(variant);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::unsupported || !inputs_.has_direct_uploads()) throw;
    uploads_to_ = nullptr;
    read_inputs(supplied_);
    devices_.get(Backend::cuda).synchronize();  // Only then is the memory of the old ones free.
    pose_problem();
    make_job(variant);
  }
}

void ArrayPlan::make_job(const Variant& variant) {
  const Settings settings = session_.parsed_settings(algorithm_).with(given_);
  TunedKnobs tuned(session_);
  case_ = is_untuned_ ? tuned.case_as_asked(algorithm_, variant, settings)
                      : tuned.tuned_case(algorithm_, variant, settings);
  Device& opened = devices_.get(variant.backend);
  opened.stop_on({});
  const Settings& conditions = case_.conditions;
  opened.limit_memory(conditions.has("memory-limit") ? conditions.integer("memory-limit") : 0);
  job_ = variant.make_job(*problem_, opened, case_.knobs);
  results_ = std::make_unique<ResultArrays>(algorithm_, *problem_, opened);
}

void ArrayPlan::replace(const SuppliedInputs& inputs, const PlanCall& call) {
  if (inputs.empty()) return;
  bool is_reused = false;
  if (has_only_tables(inputs)) {
    is_reused = take_inputs(inputs);
  } else {
    in_order(call, [&] { is_reused = take_inputs(inputs); });
  }
  if (!is_reused) set_up(call);
}

// Returns whether the problem and its job can go on.
bool ArrayPlan::take_inputs(const SuppliedInputs& inputs) {
  if (!inputs_.has_direct_uploads()) uploads_to_ = nullptr;
  Inputs next = inputs_;
  std::vector<std::string> changed;
  for (const InputSpec& input : algorithm_.inputs) {
    if (!inputs.contains(input.name)) continue;
    const auto warnings = take_supplied(input, inputs.at(input.name), given_, next, uploads_to_);
    for (const std::string& warning : warnings)
      session_.tell(events::Warning{join({input.name, warning}, ": ")});
    if (uploads_to_ != nullptr) supplied_.insert_or_assign(input.name, inputs.at(input.name));
    changed.push_back(input.name);
  }
  const Inputs previous = std::exchange(inputs_, std::move(next));
  std::unique_ptr<Job> job = std::move(job_);  // It is gone if anything below returns or throws.
  if (job == nullptr || inputs_.integer_types != previous.integer_types) return false;
  for (const std::string& name : changed) {
    if (!inputs_.arrays.contains(name)) continue;
    if (!is_alike(inputs_.layout(name), previous.layout(name)) || has_first_real_values(name))
      return false;
  }
  const Reuse reuse = problem_->take_new_values(inputs_, changed);
  if (reuse.is_possible) job_ = std::move(job);
  warn(reuse.warnings);
  return reuse.is_possible;
}

// Nothing can be chosen from zeros, which users of FFT libraries plan with by habit.
bool ArrayPlan::has_first_real_values(const std::string& input) const {
  return placeholders_.contains(input) && !is_constant(inputs_.view(input));
}

Device& ArrayPlan::device_for(const PlanCall& call) {
  Device& opened = devices_.get(case_.variant->backend);
  opened.stop_on(call.stop);
  return opened;
}

std::size_t ArrayPlan::solve(const Targets& targets, const PlanCall& call) {
  if (job_ == nullptr) set_up(call);
  require_apart(targets, inputs_);
  std::size_t iterations = 0;
  in_order(call, [&] {
    Outputs outputs = results_->open(targets);
    if (is_checked_) {
      run_checked(device_for(call));
    } else {
      StageClock clock(device_for(call), {.is_timed = false});
      job_->run(inputs_, outputs, clock);
    }
    const Inputs results = results_->results();
    if (!is_checked_) review(results);
    if (!algorithm_.history.empty()) iterations = results.view(algorithm_.history).size();
    results_->deliver(targets, inputs_);
  });
  return iterations;
}

StageTimes ArrayPlan::measure(const Targets& targets, const PlanCall& call) {
  if (job_ == nullptr) set_up(call);
  StageTimes times;
  in_order(call, [&] {
    Outputs outputs = results_->open(targets);
    StageClock clock(device_for(call));
    job_->run(inputs_, outputs, clock);
    times = clock.finish();
  });
  count_direct_uploads(inputs_, times);
  return times;
}

// The trial sets up a job of its own. The caller's memory is not ours to pin.
void ArrayPlan::run_checked(Device& opened) {
  const Workload workload{problem_, inputs_, problem_->make_check(inputs_),
                          stand_in_for(algorithm_, *problem_)};
  Case subject = case_;
  subject.conditions.set("host-memory", "ordinary");
  Windows windows;
  Trial trial(subject, workload, opened, windows);
  const Run run = trial.run_on(workload, std::bind_front(&ResultArrays::append, results_.get()));
  if (!run.fault.empty()) throw failure("a wrong result: " + run.fault);
  warn(run.assessment.warnings);
}

// On a device, only the first result is searched for NaN, since that waits for the work to end.
void ArrayPlan::review(const Inputs& results) {
  const Assessment assessment = problem_->review(inputs_, results);
  if (!assessment.fault.empty()) throw failure("a wrong result: " + assessment.fault);
  const ArrayView<const float> main = results.view(algorithm_.outputs.front());
  if (!has_solved_ || main.memory() == Memory::host) require_finite_result(main);
  has_solved_ = true;
  warn(assessment.warnings);
}

void ArrayPlan::warn(const std::vector<std::string>& warnings) const {
  for (const std::string& warning : warnings) session_.tell(events::Warning{warning});
}

}  // namespace triptych
