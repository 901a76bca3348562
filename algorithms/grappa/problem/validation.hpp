// Predicts how well weights will fill the gaps, without the missing samples.
//
// Weights are fitted where k-space is strongest, and used where it is mostly noise, so their error
// over the whole block says little. Each missing place therefore gets a twin: the fit in the block
// whose sources are as strong as its own. The twins' leave-one-out errors stand for the gaps'.
#pragma once

#include <span>
#include <vector>

#include "algorithms/grappa/kspace.hpp"
#include "algorithms/grappa/patterns.hpp"

namespace triptych::grappa {

struct ScanSlice {
  Kspace kspace;
  Kspace calibration;  // holds the sampling's block
  Sampling sampling;
};

// For each regularization, the pattern's squared error, as a share of that with its gaps empty.
std::vector<double> predict_errors(const Options& options, const ScanSlice& slice,
                                   const Pattern& pattern, std::span<const double> regularizations);

}  // namespace triptych::grappa
