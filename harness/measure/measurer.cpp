#include "harness/measure/measurer.hpp"

#include "backends/error.hpp"
#include "backends/support/host_memory.hpp"
#include "backends/support/text.hpp"
#include "harness/measure/sampling/sampler.hpp"

namespace triptych {
namespace {

// These pick the kernels that run.
Settings choices_of(const Case& subject) {
  std::vector<Parameter> parameters = subject.algorithm->parameters;
  std::erase_if(parameters, [](const Parameter& parameter) {
    return parameter.type != Parameter::Type::choice && parameter.type != Parameter::Type::toggle;
  });
  return subject.problem.only(names_of(parameters));
}

}  // namespace

std::optional<Measurement> catch_fault(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::bad_input) throw;
    const bool beyond = error.kind() == Error::Kind::unsupported;
    return Measurement{.status = beyond ? Status::unsupported : Status::failed,
                       .note = error.what(),
                       .device_lost = error.kind() == Error::Kind::device_lost};
  } catch (const std::bad_alloc&) {
    return Measurement{.status = Status::unsupported, .note = host_memory_refused().what()};
  } catch (const std::exception& error) {
    return Measurement{.status = Status::failed, .note = error.what()};
  }
}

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

Measurement Measurer::measure(const Case& subject, const Effort& effort, const Observer& observer) {
  Sampler sampler(*this, subject, effort, {}, observer);
  while (!sampler.is_done()) sampler.take_turn();
  return sampler.conclude();
}

Measurement Measurer::measure_by(const Case& subject, const Method& method) {
  if (const auto fault = catch_fault([&] { warm_up(subject); })) return *fault;
  return run_by(subject, method);
}

Measurement Measurer::check(const Case& subject) {
  return run_by(subject, [](Trial& trial, RunLog& log) {
    log.start_round();
    log.add_sample(trial.run());
  });
}

Measurement Measurer::run_by(const Case& subject, const Method& method) {
  Measurement measurement;
  const std::optional<Measurement> fault = catch_fault([&] {
    Trial trial = set_up(subject);
    RunLog log;
    method(trial, log);
    log.add_setup(trial);
    measurement = log.conclude();
    measurement.work = work_of(subject) * log.last().assessment.share_of_work;
  });
  return fault.value_or(measurement);
}

// The small problem has workloads of its own, so that it displaces no input and adds no warning.
// If it goes wrong, the case itself will show how.
void Measurer::warm_up(const Case& subject) {
  if (!warmed_.insert(implementation_of(subject) + to_string(choices_of(subject))).second) return;
  const std::optional<Case> small = small_case_like(subject);
  if (!small) return;
  const std::optional<Measurement> fault = catch_fault([&] {
    Workloads own;
    Windows windows;
    Device& device = devices_.get(subject.variant->backend);
    Trial(*small, own.load(*small->algorithm, small->problem), device, windows).run();
  });
  if (fault && fault->device_lost) throw Error(Error::Kind::device_lost, fault->note);
}

Trial Measurer::set_up(const Case& subject) {
  return set_up(subject, workloads_.load(*subject.algorithm, subject.problem));
}

Trial Measurer::set_up(const Case& subject, Workload workload) {
  return {subject, std::move(workload), devices_.get(subject.variant->backend), windows_};
}

double Measurer::work_of(const Case& subject) {
  return workloads_.pose(*subject.algorithm, subject.problem)->work();
}

}  // namespace triptych
