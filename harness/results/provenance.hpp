// What a run records of the program, the machine and the input files.
#pragma once

#include <string>

#include "harness/measure/measurer.hpp"
#include "harness/results/manifest.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

// For a run that starts now, with no tables. It opens every backend.
Manifest describe_this_run(DevicePool& devices, const std::string& command);
// The case's identity. The files that it reads are entered in the manifest.
Row identify(const Case& subject, Measurer& measurer, Manifest& manifest);
// With its ceilings among them.
std::map<std::string, double> measure_traits(Device& device);

}  // namespace triptych
