// Whether two images show the same contrast, once a field has laid one onto the other.
#pragma once

#include "algorithms/morphon/problem/pair.hpp"

namespace triptych::morphon {

// Of the edges that lie along each other in the two images, the share that are bright on opposite
// sides. Each counts by the product of its two strengths.
double opposed_share(const Pair& pair, const FieldView& field);

}  // namespace triptych::morphon
