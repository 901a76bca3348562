// From the command line to a command and its request.
#pragma once

#include <string>
#include <vector>

#include "harness/cli/request.hpp"

namespace triptych {

// Fills in `request` from its words. Returns null after printing help or the version.
// Throws `bad_input`.
const Command* parse_arguments(const std::vector<Command>& commands, Request& request);

// "The detector's shift [0 mm]"
std::string help_of(const Parameter& parameter, const Request& request);

// The prefix of Google Benchmark's own flags, which only `bench` takes.
inline constexpr const char* kBenchmarkPrefix = "--benchmark_";

}  // namespace triptych
