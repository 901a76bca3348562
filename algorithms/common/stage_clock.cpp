#include "algorithms/common/stage_clock.hpp"

#include <algorithm>

namespace triptych {

StageClock::StageClock(Device& device, Options options)
    : device_(device),
      options_(options),
      timeline_(options_.is_timed ? device.make_timeline() : nullptr) {}

void StageClock::upload_early(const Work& work) {
  if (!options_.is_timed) {
    work();
    return;
  }
  saw_overlap_ = true;
  const int from = timeline_->mark_early_upload();
  work();
  spans_.push_back({"upload", linear_, from, timeline_->mark_early_upload()});
}

void StageClock::compute(const Work& work) {
  if (options_.cold_cache) off_the_clock([&] { device_.evict_caches(); });
  time("compute", work);
}

void StageClock::part(const std::string& name, const Work& work) {
  throw_if_cancelled();
  ++part_count_;
  if (options_.time_parts) {
    time(name, work);
  } else {
    work();
  }
}

void StageClock::off_the_clock(const Work& work) {
  if (!options_.is_timed) {
    work();
    return;
  }
  device_.synchronize();  // Otherwise queued work would run untimed.
  const Stopwatch pause;
  work();
  // Bounds the memory that a long sequence's time stamps take.
  constexpr std::size_t kMaxSpans = 2048;
  if (spans_.size() > kMaxSpans) {
    settle_spans();
    timeline_ = device_.make_timeline();
  }
  off_the_clock_ms_ += pause.ms();
}

void StageClock::linear_share(const Work& work) {
  if (!options_.is_timed) {
    work();
    return;
  }
  device_.synchronize();
  const double before_ms = total_ms();
  linear_ = true;
  work();
  linear_ = false;
  device_.synchronize();
  linear_total_ms_ += total_ms() - before_ms;
}

StageTimes StageClock::finish() {
  device_.synchronize();
  settled_["total"] = {.fixed_ms = total_ms() - linear_total_ms_, .linear_ms = linear_total_ms_};
  settle_spans();
  return settled_;
}

void StageClock::settle_spans() {
  for (const Span& span : std::exchange(spans_, {})) {
    StageTime& time = settled_[span.stage];
    const double ms = timeline_->elapsed_ms(span.from, span.to) - span.late_setup_ms;
    (span.linear ? time.linear_ms : time.fixed_ms) += std::max(ms, 0.0);
  }
}

void StageClock::time(const std::string& stage, const Work& work) {
  if (!options_.is_timed) {
    work();
    throw_if_cancelled();
    return;
  }
  const double before_ms = late_setup_ms();
  const int from = timeline_->mark();
  work();
  spans_.push_back({stage, linear_, from, timeline_->mark(), late_setup_ms() - before_ms});
  throw_if_cancelled();
}

}  // namespace triptych
