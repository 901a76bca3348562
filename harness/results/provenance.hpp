// What a run records of the program, the machine and the input files.
#pragma once

#include <string>

#include "algorithms/inputs.hpp"
#include "harness/measure/device_pool.hpp"
#include "harness/results/manifest.hpp"

namespace triptych {

// For a run that starts now, with no tables. It opens every backend.
Manifest describe_this_run(DevicePool& devices, const std::string& command);
void measure_traits(DevicePool& devices, MachineRecord& machine);

// Eight hexadecimal digits that change with the contents.
std::string fingerprint(std::string_view bytes);
std::string fingerprint(const Inputs& inputs, const std::string& name);

}  // namespace triptych
