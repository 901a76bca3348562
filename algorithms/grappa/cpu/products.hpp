// The tuned CPU kernels: both stages, laid out as matrix products.
#pragma once

#include "algorithms/grappa/kernels.hpp"
#include "backends/device.hpp"

namespace triptych::grappa {

// Sets the factors that either variant correlates with.
void balance_fits(const Slice& slice, int threads);

void correlate_by_products(const Slice& slice, Device& device, int threads);
void fill_by_products(const Slice& slice, Device& device, int threads);

// Balances and correlates outside any device: on one thread, and with no limit to its memory.
void correlate_on_host(const Slice& slice);

}  // namespace triptych::grappa
