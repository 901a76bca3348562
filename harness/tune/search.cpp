#include "harness/tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "backends/support/stopwatch.hpp"
#include "harness/tune/proposer.hpp"

namespace triptych {
namespace {

class Search {
 public:
  Search(const KnobSpace& space, std::vector<Attempt> known, const SearchOptions& options)
      : space_(space),
        options_(options),
        proposer_(space, known.at(0).knobs, options.seed),
        seconds_left_(options.seconds) {
    for (Attempt& attempt : known) record(std::move(attempt));
  }

  std::vector<Attempt> run(const Screen& screen) {
    for (fill_queue(); !queue_.empty(); fill_queue()) {
      const std::size_t candidate = queue_.front();
      queue_.pop_front();
      if (expected_seconds(candidate) <= seconds_left_) {
        record(screen(space_.knobs(candidate), best_cost_));
        seconds_left_ -= attempts_.back().seconds;
      } else if (proposer_.uses_model() || seconds_left_ <= 0) {
        break;
      }
    }
    std::ranges::stable_sort(attempts_, {}, &Attempt::cost);
    return attempts_;
  }

 private:
  void record(Attempt attempt) {
    proposer_.learn(attempt.knobs, attempt.cost);
    best_cost_ = std::min(best_cost_, attempt.cost);
    attempts_.push_back(std::move(attempt));
  }

  // A model is fitted for each batch, and takes longer as the attempts grow in number.
  void fill_queue() {
    constexpr std::size_t kMinModelBatch = 4;
    if (queue_.size() >= options_.lookahead) return;
    const std::size_t batch =
        proposer_.uses_model() ? std::max(kMinModelBatch, attempts_.size() / 32) : 1;
    const Stopwatch stopwatch;
    std::vector<Settings> chosen;
    for (const std::size_t candidate :
         proposer_.propose(std::max(batch, options_.lookahead - queue_.size()))) {
      queue_.push_back(candidate);
      chosen.push_back(space_.knobs(candidate));
    }
    if (options_.announce) options_.announce(chosen);
    seconds_left_ -= stopwatch.seconds();
  }

  // In a small space a step may double the time, as halving the threads does.
  [[nodiscard]] double expected_seconds(std::size_t candidate) const {
    if (proposer_.uses_model()) return attempts_.front().seconds;
    const Point point = proposer_.coordinates().of(candidate);
    const auto steps_to = [&](const Attempt& attempt) {
      return steps_between(proposer_.coordinates().of(attempt.knobs), point);
    };
    const Attempt& nearest = *std::ranges::min_element(attempts_, {}, steps_to);
    return nearest.seconds * std::exp2(steps_to(nearest));
  }

  const KnobSpace& space_;
  const SearchOptions& options_;
  Proposer proposer_;
  std::vector<Attempt> attempts_;
  std::deque<std::size_t> queue_;
  double best_cost_ = kNever;
  double seconds_left_;
};

}  // namespace

std::vector<Attempt> search(const KnobSpace& space, std::vector<Attempt> known,
                            const Screen& screen, const SearchOptions& options) {
  return Search(space, std::move(known), options).run(screen);
}

}  // namespace triptych
