// Whether two images show the same edges, once a field has laid one onto the other.
#pragma once

#include "algorithms/morphon/problem/pair.hpp"

namespace triptych::morphon {

struct EdgeMatch {
  // The share of coinciding edges whose contrast is opposite in the two images. Each counts by the
  // product of its two strengths.
  double opposed = 0;
  // The share of the structured area, in either image, whose edges differ by more than noise
  // explains.
  double unmatched = 0;
  // The share of the smaller image's unmasked area that lies on the other image.
  double overlap = 1;
};

// The field lies in the pair's memory.
EdgeMatch compare_edges(const Pair& pair, const FieldView& field);

}  // namespace triptych::morphon
