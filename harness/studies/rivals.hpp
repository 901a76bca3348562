// Which of a study's points are compared with each other.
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

// The next two functions replace some series, and leave the label empty if the study lacks the
// replacement. This one replaces a fragment shader with the compute shader.
std::vector<Pair> with_compute_shaders(std::vector<Pair> pairs, const Study& study);
// Replaces any CPU series that is compared with a GPU by the best CPU code on all threads.
std::vector<Pair> with_tuned_cpu(std::vector<Pair> pairs, const Study& study);

// All the pairs that any verdict on the study's claims may rest on.
std::vector<Pair> judged_pairs(const Study& study);

// The sets of points that are compared, which may overlap: each judged pair, and each row of a
// table, or its column if it has only one.
std::vector<std::vector<Settings>> rival_points(const Study& study);

}  // namespace triptych
