#include "harness/runner/storing.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/cli/console.hpp"
#include "harness/results/provenance.hpp"

namespace triptych {

void record_traits(Device& device, RunFolder& folder) {
  if (device.info().software) return;  // Its limits are those of a compiler, and not of a device.
  const std::string backend = to_string(device.info().backend);
  std::map<std::string, double>& traits = folder.machine().devices.at(backend).traits;
  try {
    if (traits.empty()) traits = measure_traits(device);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::unsupported) throw;
    warn(backend + " gets no ceilings: " + error.what());
  }
}

void store_in(const RunFolder& folder, const std::function<void()>& save) {
  try {
    save();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::failure) throw;
    throw failure(fmt::format("{}. What {} held so far is whole; make room, and repeat the command",
                              error.what(), folder.path().string()));
  }
}

std::optional<Report> finish_run(const Request& request, RunFolder& folder, const Path& out,
                                 Ending ending) {
  const Shard& shard = folder.shard();
  const auto turn = shard.count > 1 ? lock_folder(out, std::chrono::minutes(10)) : std::nullopt;
  std::optional<Report> report;
  store_in(folder, [&] {
    if (ending == Ending::whole) folder.finish();
    const std::vector<StoredRun> runs = open_runs({out});
    const std::vector<std::string> gaps = runs.front().gaps();
    if (shard.count > 1 && !gaps.empty()) {
      say(fmt::format("Shard {} of {} is done. {} `triptych report {}` joins those that are there.",
                      shard.index, shard.count, join(gaps, " "), out.string()));
    } else {
      report = write_report(runs, out, request.algorithms);
    }
  });
  return report;
}

void announce_report(const Report& report) {
  warn(report.warnings);
  say(fmt::format("The report is {}, and beside it in Markdown and LaTeX.", report.page.string()));
}

}  // namespace triptych
