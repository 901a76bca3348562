// The files that `run` writes: -o, --preview, and the algorithm's pictures.
#pragma once

#include "harness/cli/request.hpp"
#include "harness/io/array_file.hpp"

namespace triptych {

using Writers = std::vector<std::unique_ptr<ArrayWriter>>;

// Making synthetic inputs takes time, so they are asked for only if a writer needs them.
using InputSource = std::function<Inputs()>;

// Each takes the batches of the problem's main output, and refers to the problem. Throws at once if
// a file cannot be written, or is among the `files_read`.
Writers open_writers(const Request& request, const Problem& problem, const InputSource& inputs,
                     const std::vector<Path>& files_read);

}  // namespace triptych
