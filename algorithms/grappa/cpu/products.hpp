// The tuned CPU kernels: both stages, laid out as matrix products.
#pragma once

#include "algorithms/grappa/kernels.hpp"
#include "backends/device.hpp"

namespace triptych::grappa {

void correlate_by_products(const Slice& slice, Device& device, int threads);
void fill_by_products(const Slice& slice, Device& device, int threads);

}  // namespace triptych::grappa
