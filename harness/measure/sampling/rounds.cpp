#include "harness/measure/sampling/rounds.hpp"

#include <list>

#include "harness/measure/sampling/sampler.hpp"

namespace triptych {
namespace {

struct NumberedSampler {
  std::size_t place;
  Sampler sampler;
};

using Samplers = std::list<NumberedSampler>;

// Cases that are sampled together. A case joins only if there is time for it and for the others.
class Batch {
 public:
  Batch(const Deadline& deadline, const RoundEvents& events)
      : deadline_(deadline), events_(events) {}

  // Moves the cases that fit out of `waiting`, and settles their lengths. Returns whether any fit.
  bool admit_from(Samplers& waiting) {
    const std::size_t candidates = waiting.size();
    for (auto next = waiting.begin(); next != waiting.end();) {
      const auto candidate = next++;
      if (seconds_to_reserve() + candidate->sampler.seconds_to_reserve() > deadline_.seconds_left())
        continue;
      if (take_turn(*candidate)) members_.push_back(std::move(*candidate));
      waiting.erase(candidate);
    }
    return waiting.size() < candidates;
  }

  // The order reverses after each round, so that no case always runs last.
  void sample() {
    for (; !members_.empty(); members_.reverse()) {
      for (auto member = members_.begin(); member != members_.end();) {
        const bool stays = has_time_for(member->sampler) && take_turn(*member);
        member = stays ? std::next(member) : members_.erase(member);
      }
    }
  }

 private:
  [[nodiscard]] double seconds_to_reserve() const {
    double seconds = 0;
    for (const NumberedSampler& member : members_) seconds += member.sampler.seconds_to_reserve();
    return seconds;
  }

  // If time runs short, cases that already have samples take priority.
  [[nodiscard]] bool has_time_for(const Sampler& next) const {
    double seconds = next.seconds_to_reserve();
    if (next.round_count() == 0) {
      for (const NumberedSampler& member : members_) {
        if (member.sampler.round_count() > 0) seconds += member.sampler.seconds_to_reserve();
      }
    }
    return seconds <= deadline_.seconds_left();
  }

  // Returns whether the case wants another turn.
  bool take_turn(NumberedSampler& member) const {
    Sampler& sampler = member.sampler;
    const bool had_enough = sampler.has_enough();
    if (events_.on_turn) events_.on_turn(member.place, sampler.round_count());
    sampler.take_turn();
    if (!sampler.has_enough()) return true;
    if (deadline_.is_set() || sampler.is_done()) {
      events_.on_result(member.place, sampler.conclude());
      return false;
    }
    if (!had_enough && events_.on_interim) events_.on_interim(member.place, sampler.conclude());
    return true;
  }

  const Deadline& deadline_;
  const RoundEvents& events_;
  Samplers members_;
};

}  // namespace

void sample_in_rounds(Executor& executor, const std::vector<PendingCase>& cases,
                      const Deadline& deadline, const RoundEvents& events) {
  Samplers waiting;
  for (const auto& [subject, effort, expected] : cases) {
    waiting.push_back({waiting.size(), Sampler(executor, subject, effort, expected)});
  }
  Batch batch(deadline, events);
  while (batch.admit_from(waiting)) batch.sample();
}

}  // namespace triptych
