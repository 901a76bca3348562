#include "harness/tune/proposer.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace triptych {
namespace {

constexpr std::size_t kMaxWithoutModel = 128;
constexpr std::size_t kRandomStarts = 24;
constexpr std::size_t kPoolSize = 4000;
constexpr std::size_t kLeaders = 8;
constexpr double kOptimism = 1;  // in deviations

std::vector<std::size_t> lowest_scoring(const std::vector<std::size_t>& pool, std::size_t count,
                                        const std::function<double(std::size_t)>& score) {
  std::vector<std::pair<double, std::size_t>> scored;
  for (const std::size_t candidate : pool) scored.emplace_back(score(candidate), candidate);
  std::ranges::sort(scored);
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < std::min(count, scored.size()); ++i)
    chosen.push_back(scored[i].second);
  return chosen;
}

}  // namespace

Proposer::Proposer(const KnobSpace& space, const Settings& start, std::uint64_t seed)
    : space_(space), coordinates_(space, start), random_(seed), is_taken_(space.size()) {}

bool Proposer::uses_model() const {
  return space_.size() > kMaxWithoutModel;
}

void Proposer::learn(const Settings& knobs, double cost) {
  const std::optional<std::size_t> candidate = space_.find(knobs);
  if (candidate) is_taken_[*candidate] = true;
  results_.insert(std::ranges::upper_bound(results_, cost, {}, &Result::cost),
                  {coordinates_.of(knobs), candidate, cost});
}

std::vector<std::size_t> Proposer::propose(std::size_t count) {
  std::vector<std::size_t> chosen;
  if (!uses_model()) {
    chosen = lowest_scoring(all_untaken(), count, [&](std::size_t candidate) {
      return steps_between(coordinates_.of(candidate), results_.front().point);
    });
  } else if (static_cast<std::size_t>(std::ranges::count(is_taken_, true)) < kRandomStarts) {
    chosen = draw_untaken(count);
  } else {
    const Forest forest(observations(), random_);
    chosen = lowest_scoring(make_pool(), count, [&](std::size_t candidate) {
      const Forest::Prediction prediction = forest.predict(coordinates_.of(candidate));
      return prediction.mean - kOptimism * prediction.deviation;
    });
  }
  for (const std::size_t candidate : chosen) is_taken_[candidate] = true;
  return chosen;
}

std::vector<std::size_t> Proposer::all_untaken() const {
  std::vector<std::size_t> untaken;
  for (std::size_t candidate = 0; candidate < space_.size(); ++candidate) {
    if (!is_taken_[candidate]) untaken.push_back(candidate);
  }
  return untaken;
}

std::vector<std::size_t> Proposer::draw_untaken(std::size_t count) {
  std::vector<std::size_t> untaken = all_untaken();
  count = std::min(count, untaken.size());
  for (std::size_t i = 0; i < count; ++i)
    std::swap(untaken[i], untaken[i + random_() % (untaken.size() - i)]);
  untaken.resize(count);
  return untaken;
}

// Those that differ in one knob.
void Proposer::add_neighbours(std::size_t candidate, std::vector<std::size_t>& pool) const {
  const KnobSpace::Place own = space_.place(candidate);
  for (std::size_t axis = 0; axis < own.size(); ++axis) {
    std::vector<std::uint16_t> place(own.begin(), own.end());
    for (place[axis] = 0; place[axis] < space_.axes()[axis].values.size(); ++place[axis]) {
      const std::optional<std::size_t> neighbour = space_.find(place);
      if (neighbour && !is_taken_[*neighbour]) pool.push_back(*neighbour);
    }
  }
}

// The model rates a random sample of the space, and all that lies next to the leaders.
std::vector<std::size_t> Proposer::make_pool() {
  std::vector<std::size_t> pool = draw_untaken(kPoolSize);
  for (const Result& leader : std::span(results_).first(std::min(kLeaders, results_.size()))) {
    if (leader.candidate) add_neighbours(*leader.candidate, pool);
  }
  std::ranges::sort(pool);
  pool.erase(std::ranges::unique(pool).begin(), pool.end());
  return pool;
}

// Speed, as a share of the best, tells the fast candidates apart and makes a failure just slow.
std::vector<Observation> Proposer::observations() const {
  std::vector<Observation> all;
  for (const Result& result : results_) {
    all.push_back(
        {result.point, std::isfinite(result.cost) ? -results_.front().cost / result.cost : 0});
  }
  return all;
}

}  // namespace triptych
