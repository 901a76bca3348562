#include "harness/runner/storing.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"

namespace triptych {

void record_traits(Session& session, Backend backend, RunFolder& folder) {
  // A software renderer's limits are those of a compiler, and not of a device.
  if (session.worker().info(backend).software) return;
  std::map<std::string, double>& traits = folder.machine().devices.at(to_string(backend)).traits;
  try {
    if (traits.empty()) traits = session.worker().measure_traits(backend);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::cancelled) throw;
    session.warn(to_string(backend) + " gets no ceilings: " + error.what());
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

std::optional<Report> finish_run(const Session& session, RunFolder& folder, const Path& out,
                                 Ending ending) {
  const Shard& shard = folder.shard();
  const auto turn = shard.count > 1 ? lock_folder(out, std::chrono::minutes(10)) : std::nullopt;
  std::optional<Report> report;
  store_in(folder, [&] {
    if (ending == Ending::whole) folder.finish();
    const std::vector<StoredRun> runs = open_runs({out});
    const std::vector<std::string> gaps = runs.front().gaps();
    if (shard.count > 1 && !gaps.empty()) {
      session.remark(
          fmt::format("Shard {} of {} is done. {} `triptych report {}` joins those that are there.",
                      shard.index, shard.count, join(gaps, " "), out.string()));
    } else {
      report = write_report(runs, out, session.all_algorithms());
    }
  });
  return report;
}

void Runner::start_run(const Path& out, const std::string& command) const {
  Session session(algorithms_, options_, {});
  RunFolder folder(out, session.describe_run(command));
  if (!exists(manifest_path(out))) store_in(folder, [&] { folder.finish(); });
}

}  // namespace triptych
