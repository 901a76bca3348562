#include "harness/tune/forest.hpp"

#include <algorithm>
#include <cmath>

namespace triptych {
namespace {

constexpr int kTrees = 48;
constexpr int kSplitsTried = 12;

}  // namespace

Forest::Forest(const std::vector<Observation>& observations, std::mt19937_64& random) {
  std::vector<const Observation*> members;
  for (const Observation& observation : observations) members.push_back(&observation);
  for (int tree = 0; tree < kTrees; ++tree) roots_.push_back(grow(members, random));
}

std::size_t Forest::grow(Members members, std::mt19937_64& random) {
  const std::size_t index = nodes_.size();
  nodes_.push_back({.value = members.front()->value});
  const std::optional<Split> split =
      members.size() > 1 ? choose_split(members, random) : std::nullopt;
  if (!split) return index;
  const auto is_below = [&](const Observation* member) {
    return split->measure(member->point) <= split->threshold;
  };
  const std::size_t count_below =
      std::ranges::partition(members, is_below).begin() - members.begin();
  const std::size_t below = grow(members.first(count_below), random);
  const std::size_t above = grow(members.subspan(count_below), random);
  nodes_[index] = {*split, below, above};
  return index;
}

// Of some random splits, the one that leaves the least variance.
std::optional<Forest::Split> Forest::choose_split(Members members, std::mt19937_64& random) {
  constexpr std::array kSecondWeights{0.0F, 0.0F, 1.0F, -1.0F};
  const std::size_t dimensions = members.front()->point.size();
  std::optional<Split> best;
  double best_score = -1;
  for (int attempt = 0; attempt < kSplitsTried || (!best && attempt < 8 * kSplitsTried);
       ++attempt) {
    Split split{random() % dimensions, random() % dimensions,
                kSecondWeights.at(random() % kSecondWeights.size())};
    const auto measure = [&](const Observation* member) { return split.measure(member->point); };
    const auto [lowest, highest] = std::ranges::minmax(members, {}, measure);
    const auto span = static_cast<std::size_t>(measure(highest) - measure(lowest));
    if (span == 0) continue;
    split.threshold = measure(lowest) + static_cast<float>(random() % span) + 0.5F;
    std::array<double, 2> sums{};
    std::array<double, 2> counts{};
    for (const Observation* member : members) {
      const std::size_t side = measure(member) <= split.threshold ? 0 : 1;
      sums.at(side) += member->value;
      ++counts.at(side);
    }
    const double score = sums[0] * sums[0] / counts[0] + sums[1] * sums[1] / counts[1];
    if (score <= best_score) continue;
    best = split;
    best_score = score;
  }
  return best;
}

Forest::Prediction Forest::predict(const Point& point) const {
  double sum = 0;
  double squares = 0;
  for (const std::size_t root : roots_) {
    const Node* node = &nodes_[root];
    while (node->below != 0) {
      node =
          &nodes_[node->split.measure(point) <= node->split.threshold ? node->below : node->above];
    }
    sum += node->value;
    squares += node->value * node->value;
  }
  const double mean = sum / kTrees;
  return {mean, std::sqrt(std::max(squares / kTrees - mean * mean, 0.0))};
}

}  // namespace triptych
