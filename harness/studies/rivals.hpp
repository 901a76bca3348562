// Which of a study's points are set against each other.
#pragma once

#include <string>
#include <vector>

#include "harness/studies/study.hpp"

namespace triptych {

// The two sides of a claim's ratio. A claim that is about no ratio has the same point twice.
struct Pair {
  Settings above;
  Settings below;

  bool operator==(const Pair&) const = default;
};

std::vector<Pair> pairs_of(const Claim& claim, const Study& study);

// These two put another series in place of some, and leave its label empty if the study has none.
// The compute shader stands in for a fragment shader.
std::vector<Pair> with_compute_shaders(std::vector<Pair> pairs, const Study& study);
// The best CPU code, on all threads, stands in for any other that is set against a GPU.
std::vector<Pair> with_tuned_cpu(std::vector<Pair> pairs, const Study& study);

// All the pairs that any verdict on the study's claims may rest on.
std::vector<Pair> judged_pairs(const Study& study);

// Sets of points, which may overlap: those pairs, the rows of each table, and a table's only
// column.
std::vector<std::vector<Settings>> rival_points(const Study& study);

}  // namespace triptych
