// What a run records of the program, the machine and the input files.
#pragma once

#include <string>

#include "harness/measure/executor.hpp"
#include "harness/results/manifest.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

// The manifest, without tables, of a run that `program` starts now. Opens every backend.
Manifest describe_this_run(Executor& executor, const Path& program, const std::string& command);

// The case's identity. The files that it reads are entered in the manifest.
Row identify(const Case& subject, Executor& executor, Manifest& manifest);

}  // namespace triptych
