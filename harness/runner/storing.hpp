// What the requests that store a run have in common.
#pragma once

#include <functional>
#include <optional>

#include "harness/report/report.hpp"
#include "harness/results/run_folder.hpp"
#include "harness/runner/session.hpp"

namespace triptych {

// Measures a device's ceilings and other traits, unless the run has them already.
void record_traits(Session& session, Backend backend, RunFolder& folder);

// Calls `save`. If writing fails, the error also says that earlier results are intact.
void store_in(const RunFolder& folder, const std::function<void()>& save);

enum class Ending : std::uint8_t { whole, cut_short };

// Marks this process's part as finished unless it was cut short, and writes the report in `out`.
// With several shards, only the last to finish writes the report.
std::optional<Report> finish_run(const Session& session, RunFolder& folder, const Path& out,
                                 Ending ending = Ending::whole);

}  // namespace triptych
