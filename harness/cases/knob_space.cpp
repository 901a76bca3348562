#include "harness/cases/knob_space.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

constexpr double kMaxProduct = 1e8;
constexpr std::size_t kMaxCandidates = 2'000'000;
constexpr std::size_t kMaxAxisValues = 65535;

void require_listable(const std::vector<Axis>& axes) {
  double product = 1;
  for (const Axis& axis : axes) {
    if (axis.values.size() > kMaxAxisValues)
      throw bad_input(fmt::format("{} has more than {} values", axis.name, kMaxAxisValues));
    product *= static_cast<double>(axis.values.size());
  }
  if (product <= kMaxProduct) return;
  throw bad_input(
      fmt::format("the knobs make {:.3g} combinations, and the limit is {:.0f}; list fewer values",
                  product, kMaxProduct));
}

}  // namespace

// A constraint reads few knobs, so its verdict on each combination of those is worked out once.
class KnobSpace::CachedRule {
 public:
  CachedRule(const Constraint& constraint, const std::vector<Axis>& axes)
      : constraint_(&constraint) {
    std::size_t combinations = 1;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (!constraint.knobs.empty() && !contains(constraint.knobs, axes[axis].name)) continue;
      strides_.emplace_back(axis, combinations);
      combinations *= axes[axis].values.size();
    }
    verdicts_.resize(combinations);
  }

  // How many of the leading axes must have a value before it can be checked.
  [[nodiscard]] std::size_t depth() const {
    return strides_.empty() ? 0 : strides_.back().first + 1;
  }

  // `values` has the problem's macros and the knobs that are on no axis.
  bool holds(Place place, const std::vector<Axis>& axes, Settings& values) {
    std::size_t index = 0;
    for (const auto& [axis, stride] : strides_) index += place[axis] * stride;
    if (verdicts_[index] == Verdict::unknown) {
      for (const auto& [axis, stride] : strides_)
        values.set(axes[axis].name, axes[axis].values[place[axis]]);
      verdicts_[index] = constraint_->holds(values) ? Verdict::holds : Verdict::broken;
    }
    return verdicts_[index] == Verdict::holds;
  }

 private:
  enum class Verdict : std::uint8_t { unknown, holds, broken };

  const Constraint* constraint_;
  std::vector<std::pair<std::size_t, std::size_t>> strides_;  // each after its axis
  std::vector<Verdict> verdicts_;
};

// Goes through the axes depth first, and leaves a branch as soon as it breaks a rule.
class KnobSpace::Lister {
 public:
  Lister(KnobSpace& space, const VariantInfo& variant, const Settings& macros)
      : space_(space),
        values_(macros.with(space.others_)),
        place_(space.axes_.size()),
        rules_by_depth_(place_.size() + 1) {
    for (const Constraint& constraint : variant.constraints) {
      CachedRule rule(constraint, space.axes_);
      rules_by_depth_[rule.depth()].push_back(std::move(rule));
    }
  }

  void list_from(std::size_t depth) {
    for (CachedRule& rule : rules_by_depth_[depth]) {
      if (!rule.holds(place_, space_.axes_, values_)) return;
    }
    if (depth == place_.size()) {
      add_candidate();
      return;
    }
    for (place_[depth] = 0; place_[depth] < space_.axes_[depth].values.size(); ++place_[depth])
      list_from(depth + 1);
  }

 private:
  void add_candidate() {
    if (++space_.size_ > kMaxCandidates) {
      throw bad_input(fmt::format(
          "the knobs allow more than {} candidates, the limit; list fewer values", kMaxCandidates));
    }
    space_.places_.insert(space_.places_.end(), place_.begin(), place_.end());
  }

  KnobSpace& space_;
  Settings values_;
  std::vector<std::uint16_t> place_;
  std::vector<std::vector<CachedRule>> rules_by_depth_;
};

KnobSpace::KnobSpace(std::vector<Axis> axes, Settings others, const VariantInfo& variant,
                     const Settings& macros)
    : axes_(std::move(axes)), others_(std::move(others)) {
  require_listable(axes_);
  Lister(*this, variant, macros).list_from(0);
}

Settings KnobSpace::knobs(std::size_t candidate) const {
  Settings all = others_;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis)
    all.set(axes_[axis].name, axes_[axis].values[place(candidate)[axis]]);
  return all;
}

// The places are in order, so this is a binary search.
std::optional<std::size_t> KnobSpace::find(Place wanted) const {
  std::size_t low = 0;
  for (std::size_t high = size_; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (std::ranges::lexicographical_compare(place(middle), wanted)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < size_ && std::ranges::equal(place(low), wanted) ? std::optional(low) : std::nullopt;
}

std::optional<std::size_t> KnobSpace::find(const Settings& wanted) const {
  const std::optional<std::size_t> candidate = find(place_of(wanted));
  return candidate && knobs(*candidate) == wanted ? candidate : std::nullopt;
}

std::size_t KnobSpace::most_like(const Settings& wanted) const {
  const std::vector<std::uint16_t> target = place_of(wanted);
  std::size_t best = 0;
  std::size_t most_shared = 0;
  for (std::size_t candidate = 0; candidate < size_; ++candidate) {
    std::size_t shared = 0;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
      shared += place(candidate)[axis] == target[axis] ? 1 : 0;
    if (shared <= most_shared) continue;
    best = candidate;
    most_shared = shared;
  }
  return best;
}

std::vector<std::uint16_t> KnobSpace::place_of(const Settings& knobs) const {
  std::vector<std::uint16_t> indices;
  for (const Axis& axis : axes_)
    indices.push_back(std::ranges::find(axis.values, knobs.text(axis.name)) - axis.values.begin());
  return indices;
}

}  // namespace triptych
