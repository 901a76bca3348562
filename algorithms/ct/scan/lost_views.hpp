// Finds the views that were taken with the beam off, or that the detector lost. One in several
// hundred is enough to streak the volume.
#pragma once

#include <vector>

#include "algorithms/ct/scan/flat_field.hpp"

namespace triptych::ct {

// For each view, the mean count above the dark level, from a sample of its rows.
std::vector<double> signal_of_views(ArrayView<const float> counts, const FlatField& field);

// Throws `bad_input`, naming the views.
void require_no_lost_views(const std::vector<double>& signals, const Settings& given,
                           const Inputs& files);

}  // namespace triptych::ct
