#include "algorithms/stage_clock.hpp"

namespace triptych {

StageClock::StageClock(Device& device, Options options)
    : device_(device), options_(options), timeline_(device.make_timeline()) {}

void StageClock::compute(const Work& work) {
  if (options_.cold_cache) off_the_clock([&] { device_.evict_caches(); });
  time("compute", work);
}

void StageClock::part(const std::string& name, const Work& work) {
  saw_parts_ = true;
  if (options_.time_parts) {
    time(name, work);
  } else {
    work();
  }
}

void StageClock::off_the_clock(const Work& work) {
  device_.synchronize();  // Or the device would get on with its queue for free.
  const Stopwatch pause;
  work();
  off_the_clock_ms_ += pause.ms();
}

void StageClock::begin_linear_share() {
  device_.synchronize();
  fixed_total_ms_ = total_ms();
  linear_ = true;
}

StageTimes StageClock::finish() {
  device_.synchronize();
  const double total = total_ms();
  const double fixed_total = linear_ ? fixed_total_ms_ : total;

  StageTimes times{{"upload", {}}, {"compute", {}}, {"download", {}}};
  times["total"] = {.fixed_ms = fixed_total, .linear_ms = total - fixed_total};
  for (const Span& span : spans_) {
    StageTime& time = times[span.stage];
    (span.linear ? time.linear_ms : time.fixed_ms) += timeline_->elapsed_ms(span.from, span.to);
  }
  return times;
}

void StageClock::time(const std::string& stage, const Work& work) {
  const int from = timeline_->mark();
  work();
  spans_.push_back({stage, linear_, from, timeline_->mark()});
}

}  // namespace triptych
