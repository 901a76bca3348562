#include "harness/measure/measure.hpp"

#include "harness/measure/sampling/sampler.hpp"

namespace triptych {
namespace {

Measurement set_up_and_run(Executor& executor, const Case& subject,
                           const std::function<void(RunLog&)>& take_runs) {
  Measurement measurement;
  const std::optional<Measurement> fault = catch_fault([&] {
    executor.load(subject);
    executor.set_up(StandIn::check);
    RunLog log;
    take_runs(log);
    log.add_setup(executor.tear_down());
    measurement = log.conclude();
    measurement.work = executor.pose(subject).work * log.last().assessment.share_of_work;
  });
  return fault.value_or(measurement);
}

}  // namespace

Measurement measure(Executor& executor, const Case& subject, const Effort& effort) {
  Sampler sampler(executor, subject, effort);
  while (!sampler.is_done()) sampler.take_turn();
  return sampler.conclude();
}

Measurement measure_by(Executor& executor, const Case& subject,
                       const std::function<void(RunLog&)>& take_runs) {
  if (const auto fault = catch_fault([&] { executor.warm_up(subject); })) return *fault;
  return set_up_and_run(executor, subject, take_runs);
}

Measurement check(Executor& executor, const Case& subject) {
  return set_up_and_run(executor, subject, [&](RunLog& log) {
    log.start_round();
    log.add_sample(executor.run(RunKind::plain));
    if (subject.variant->file != nullptr && log.is_right())
      log.add_sample(executor.run(RunKind::plain));
  });
}

std::optional<Measurement> catch_fault(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::exception&) {
    const Error error = current_error();
    if (error.kind() == Error::Kind::bad_input || error.kind() == Error::Kind::cancelled) throw;
    const bool beyond = error.kind() == Error::Kind::unsupported;
    return Measurement{.status = beyond ? Status::unsupported : Status::failed,
                       .note = error.what()};
  }
}

}  // namespace triptych
