// A wrong result beside the right one.
#pragma once

#include "harness/cases/case.hpp"
#include "harness/cases/workloads.hpp"
#include "harness/measure/device_pool.hpp"

namespace triptych {

// Runs the case until it is wrong again, and writes result.npy, reference.npy, difference.npy and
// picture.png into `folder`. Returns a sentence on what it saved.
std::string save_explanation(const Case& subject, const Workload& workload, DevicePool& devices,
                             const Path& folder);

}  // namespace triptych
