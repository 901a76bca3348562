// Whether two images show the same edges, once a field has laid one onto the other.
#pragma once

#include "algorithms/morphon/problem/pair.hpp"

namespace triptych::morphon {

struct EdgeMatch {
  // Of the edges that lie along each other in the two images, the share that are bright on opposite
  // sides. Each counts by the product of its two strengths.
  double opposed = 0;
  // Of the area with structure in either image, the share whose edges differ by more than noise
  // explains.
  double unmatched = 0;
  // Of what the smaller image shows, the share that lies on the other.
  double overlap = 1;
};

EdgeMatch compare_edges(const Pair& pair, const FieldView& field);

}  // namespace triptych::morphon
