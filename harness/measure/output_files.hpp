// The files that `run` writes: -o, --preview, and the algorithm's pictures.
#pragma once

#include "harness/cli/request.hpp"
#include "harness/formats/array_file.hpp"

namespace triptych {

// By the output whose batches each takes.
using Writers = std::multimap<std::string, std::unique_ptr<ArrayWriter>>;

// Making synthetic inputs takes time, so they are asked for only if a writer needs them.
using InputSource = std::function<Inputs()>;

// They refer to the problem. Throws at once if a file cannot be written, or is among the
// `files_read`.
Writers open_writers(const Request& request, const Problem& problem, const InputSource& inputs,
                     const std::vector<Path>& files_read);

}  // namespace triptych
