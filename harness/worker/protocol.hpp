// What a worker and its parent send each other. Both are the same build, so the protocol has no
// version.
//
// A request has a "call", and that call's arguments by name. Its answer has a "result", or else an
// "error" and its "kind". Before the answer, any number of messages may have a "delivery".
#pragma once

#include "harness/measure/executor.hpp"
#include "harness/measure/json.hpp"
#include "harness/worker/channel.hpp"

namespace triptych {

// `compile` calls KernelFile::compile. Each of the others names a member function of Executor.
enum class Call : std::uint8_t {
  device,
  measure_traits,
  allow_direct_uploads,
  pose,
  fingerprint_input,
  warm_up,
  load,
  set_up,
  run,
  tear_down,
  open_outputs,
  commit_outputs,
  explain,
  compile,
};

// The algorithm and the variant are sent by name, with the definition of any that is a user's.
inline void to_json(Message& message, const Case& subject) {
  message = {{"algorithm", subject.algorithm->name}, {"definition", subject.algorithm->definition},
             {"backend", subject.variant->backend},  {"variant", subject.variant->name},
             {"problem", subject.problem},           {"knobs", subject.knobs},
             {"conditions", subject.conditions}};
}

inline Case case_from(const Message& message, const Algorithm& algorithm) {
  const std::string name = message.at("variant");
  const Variant* variant = find_variant(algorithm, message.at("backend"), name);
  if (variant == nullptr) throw failure("the worker's program has no variant " + name);
  return {&algorithm, variant, message.at("problem"), message.at("knobs"),
          message.at("conditions")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extent, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BlockLimits, sides, threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, backend, index, name, driver, uuid, memory_bytes,
                                   software, blocks, architecture)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuLimits, power_w, default_power_w, core_mhz)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceStatus, info, why_not, open_ms, limits, reports_energy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PosedProblem, settings, work, warnings, findings, macros,
                                   suits_kernel_files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageTime, fixed_ms, linear_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assessment, error, quality, warnings, fault, share_of_work)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Run, times, clocks, assessment, fault, gpu_parts, overlapped,
                                   seconds, energy_mj)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SetupRecord, ms, peak_bytes, note, demands, footprints)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutputFiles, output, compress, preview, pictures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Delivery, output, items, total_items, history)

}  // namespace triptych
