// The combinations of knob values that a variant's constraints allow. There may be a million, so
// each is kept as a row of small indices.
#pragma once

#include <optional>
#include <span>

#include "algorithms/common/variant.hpp"
#include "harness/cases/axes.hpp"

namespace triptych {

class KnobSpace {
 public:
  // The index of a value on each axis.
  using Place = std::span<const std::uint16_t>;

  // `others` has the knobs that are on no axis, and `macros` are the problem's. Throws `bad_input`
  // if there are too many combinations.
  KnobSpace(std::vector<Axis> axes, Settings others, const VariantInfo& variant,
            const Settings& macros = {});

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  // Candidates are numbered with the last axis varying fastest.
  [[nodiscard]] Place place(std::size_t candidate) const {
    return Place(places_).subspan(candidate * axes_.size(), axes_.size());
  }
  // All the variant's knobs.
  [[nodiscard]] Settings knobs(std::size_t candidate) const;

  [[nodiscard]] std::optional<std::size_t> find(Place wanted) const;
  [[nodiscard]] std::optional<std::size_t> find(const Settings& wanted) const;
  // The candidate that differs from `wanted` on the fewest axes. There must be one.
  [[nodiscard]] std::size_t most_like(const Settings& wanted) const;

 private:
  class CachedRule;
  class Lister;
  // An index is past its axis's end for a value that is not on it.
  [[nodiscard]] std::vector<std::uint16_t> place_of(const Settings& knobs) const;

  std::vector<Axis> axes_;
  Settings others_;
  std::vector<std::uint16_t> places_;
  std::size_t size_ = 0;
};

}  // namespace triptych
