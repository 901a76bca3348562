#include "algorithms/hologram/problem/contract.hpp"

#include "algorithms/hologram/hologram.hpp"
#include "algorithms/hologram/problem/check.hpp"

namespace triptych::hologram {
namespace {

constexpr const char* kTrapCount = "TRAP_COUNT";

void add_tables(const Task& task, Inputs& inputs) {
  const Traps& traps = task.frames.front();
  std::vector<float> waves;
  for (const Wave& wave : waves_of(task.optics, traps))
    waves.insert(waves.end(), {wave.per_column, wave.per_row, wave.lens});
  std::vector<float> drives;
  for (const Phasor drive : task.start_of(0, {})) drives.insert(drives.end(), {drive.re, drive.im});
  inputs.add("waves", {.shape = {std::ssize(traps), 3}}, waves);
  inputs.add(kDrivesOutput, {.shape = {std::ssize(traps), 2}}, drives);
}

std::string why_unsupported(const Task& task) {
  if (task.recipe.iterations > 0) return "a kernel file takes only `method=sr`";
  if (task.frames.size() > 1) return "a kernel file makes one hologram, and not a sequence";
  return task.optics.correction ? "a kernel file takes no `correction`" : "";
}

}  // namespace

KernelContract kernel_contract() {
  return {.macros = {kTrapCount},
          .defaults = {{"method", "sr"}},
          .examples = {{{"slm", "67x45"}, {"count", "7"}},
                       {{"slm", "37x23"}, {"count", "301"}},
                       {{"slm", "1"}, {"count", "1"}}},
          .tolerance = kTolerance};
}

// A term takes at least a complex multiply-add.
KernelSignature kernel_signature(const Task& task) {
  const std::int64_t traps = task.max_traps();
  const Extent& slm = task.optics.slm;
  const auto pixels = static_cast<double>(slm.count());
  return {.arrays = {{.name = "waves", .shape = {traps, 3}},
                     {.name = kDrivesOutput, .shape = {traps, 2}},
                     {kPhaseOutput, KernelArray::Role::output, {slm.y, slm.x}}},
          .macros = {{kTrapCount, std::to_string(traps)}},
          .demands = {{Resource::memory, kFloatBytes * pixels},
                      {Resource::fma, 8 * pixels * static_cast<double>(traps)}},
          .add_tables = std::bind_front(add_tables, task),
          .why_unsupported = why_unsupported(task)};
}

}  // namespace triptych::hologram
