#include "harness/results/groups.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "harness/studies/rivals.hpp"

namespace triptych {
namespace {

using Entries = std::vector<Ledger::Entry>;

// A problem's cases stay together unless they are very many.
std::vector<Group> group_neighbours(const Entries& pending) {
  constexpr std::size_t kUsualSize = 32;
  constexpr std::size_t kMaxSize = 128;
  std::vector<Group> groups;
  for (std::size_t place = 0; place < pending.size(); ++place) {
    const bool same_problem =
        place > 0 && pending[place].step.subject.problem == pending[place - 1].step.subject.problem;
    if (groups.empty() || groups.back().size() >= (same_problem ? kMaxSize : kUsualSize)) {
      groups.emplace_back();
    }
    groups.back().push_back(place);
  }
  return groups;
}

// Disjoint sets of the pending cases. Each set is represented by its first member.
class StudyGrouper {
 public:
  explicit StudyGrouper(const Entries& pending) : leaders_(pending.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (std::size_t place = 0; place < pending.size(); ++place) {
      const auto [known, is_new] = places_.emplace(pending[place].step.identity, place);
      unite(known->second, place);
    }
  }

  void add(const Plan& plan, const Study& study) {
    std::map<std::string, std::size_t> by_point;
    for (const Step& step : plan.steps) {
      if (places_.contains(step.identity)) by_point[step.point] = places_.at(step.identity);
    }
    const auto places_of = [&](const std::vector<Settings>& points) {
      Group found;
      for (const Settings& point : points) {
        if (by_point.contains(to_string(point))) found.push_back(by_point.at(to_string(point)));
      }
      return found;
    };
    for (const std::vector<Settings>& rivals : rival_points(study)) {
      const Group places = places_of(rivals);
      for (const std::size_t place : places) unite(places.front(), place);
    }
    for (const Pair& pair : judged_pairs(study)) {
      for (const std::size_t place : places_of({pair.above, pair.below})) judged_.insert(place);
    }
  }

  [[nodiscard]] std::vector<Group> groups() const {
    std::vector<Group> all(leaders_.size());
    for (std::size_t place = 0; place < all.size(); ++place) all[leader_of(place)].push_back(place);
    std::erase(all, Group());
    std::ranges::stable_partition(all, [&](const Group& group) {
      return std::ranges::any_of(group, [&](std::size_t place) { return judged_.contains(place); });
    });
    return all;
  }

 private:
  [[nodiscard]] std::size_t leader_of(std::size_t place) const {
    while (leaders_[place] != place) place = leaders_[place];
    return place;
  }

  void unite(std::size_t one, std::size_t other) {
    const auto [first, second] = std::minmax({leader_of(one), leader_of(other)});
    leaders_[second] = first;
  }

  std::map<Row, std::size_t> places_;
  std::vector<std::size_t> leaders_;
  std::set<std::size_t> judged_;
};

}  // namespace

std::vector<Group> group_rivals(const Entries& pending, const std::vector<Plan>& plans) {
  if (plans.front().effort.is_single_run()) {
    std::vector<Group> alone;
    for (std::size_t place = 0; place < pending.size(); ++place) alone.push_back({place});
    return alone;
  }
  if (!plans.front().study) return group_neighbours(pending);
  StudyGrouper grouper(pending);
  for (const Plan& plan : plans) {
    if (plan.study) grouper.add(plan, *plan.study);
  }
  return grouper.groups();
}

}  // namespace triptych
