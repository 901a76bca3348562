#include "harness/results/provenance.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <fstream>

#include "backends/support/text.hpp"
#include "harness/results/build_info.hpp"
#include "harness/results/rows.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {
namespace {

BuildRecord describe_build(const Path& program) {
  const BuildInfo info = build_info();
  return {.version = info.version,
          .commit = info.commit,
          .compilers = {{"c++", info.cxx_compiler}, {"cuda", info.cuda_compiler}},
          .fingerprint = fingerprint(read_file(program))};
}

// Serial numbers go only into fingerprints, since runs get published.
MachineRecord describe_machine(Executor& executor) {
  MachineRecord machine;
  std::string identity;
  std::ifstream("/etc/machine-id") >> identity;
  for (const Backend backend : kBackends) {
    if (!executor.has(backend)) continue;
    const DeviceInfo info = executor.info(backend);
    machine.devices[to_string(backend)] = {
        .name = info.name,
        .driver = info.driver,
        .software = info.software,
        .card = fingerprint(info.uuid.empty() ? info.name : info.uuid),
        .limits = executor.device(backend).limits};
    identity += join({info.name, info.driver, info.uuid}, "\n");
  }
  machine.fingerprint = fingerprint(identity);
  return machine;
}

}  // namespace

Manifest describe_this_run(Executor& executor, const Path& program, const std::string& command) {
  return {.command = command,
          .started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          .build = describe_build(program),
          .machine = describe_machine(executor)};
}

Row identify(const Case& subject, Executor& executor, Manifest& manifest) {
  const Settings settings = executor.pose(subject).settings;
  for (const InputSpec& input : subject.algorithm->inputs) {
    if (!subject.problem.has(input.name)) continue;
    std::string& print = manifest.inputs[origin_of(input, subject.problem)];
    if (print.empty()) print = executor.fingerprint_input(subject, input.name);
  }
  return identity_of(subject, settings, executor.info(subject.variant->backend).name);
}

}  // namespace triptych
