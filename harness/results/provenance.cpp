#include "harness/results/provenance.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <fstream>

#include "backends/support/text.hpp"
#include "harness/results/build_info.hpp"
#include "harness/results/rows.hpp"
#include "harness/system/fingerprint.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

BuildRecord describe_build() {
  const BuildInfo info = build_info();
  return {.version = info.version,
          .commit = info.commit,
          .compilers = {{"c++", info.cxx_compiler}, {"cuda", info.cuda_compiler}},
          .fingerprint = fingerprint(read_file(kThisProgram))};
}

// Serial numbers go only into fingerprints, since runs get published.
MachineRecord describe_machine(DevicePool& devices) {
  MachineRecord machine;
  std::string identity;
  std::ifstream("/etc/machine-id") >> identity;
  for (const Backend backend : kBackends) {
    if (!devices.has(backend)) continue;
    const DeviceInfo& info = devices.get(backend).info();
    machine.devices[to_string(backend)] = {
        .name = info.name,
        .driver = info.driver,
        .software = info.software,
        .card = fingerprint(info.uuid.empty() ? info.name : info.uuid),
        .limits = devices.get(backend).read_limits()};
    identity += join({info.name, info.driver, info.uuid}, "\n");
  }
  machine.fingerprint = fingerprint(identity);
  return machine;
}

template <class Value>
std::string fingerprint_of_values(std::span<const Value> values, const Layout& layout) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  return fingerprint(fmt::format("{} {} {}", fingerprint(bytes), fmt::join(layout.shape, ","),
                                 fmt::join(layout.spacing, ",")));
}

std::string fingerprint_of_input(const Inputs& inputs, const std::string& name) {
  if (inputs.tables.contains(name)) {
    const NumberTable& table = *inputs.tables.at(name);
    return fingerprint_of_values<double>(table.values, {.shape = table.shape});
  }
  if (inputs.sequences.contains(name)) {
    const Sequence& sequence = *inputs.sequences.at(name);
    std::string print;
    sequence.scan([&](std::int64_t /*offset*/, std::span<const float> values) {
      print = fingerprint(print + fingerprint_of_values(values, sequence.layout));
    });
    return print;
  }
  const Array& array = *inputs.arrays.at(name);
  return fingerprint_of_values(array.values(), array.layout());
}

}  // namespace

Manifest describe_this_run(DevicePool& devices, const std::string& command) {
  return {.command = command,
          .started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          .build = describe_build(),
          .machine = describe_machine(devices)};
}

Row identify(const Case& subject, Measurer& measurer, Manifest& manifest) {
  Workloads& workloads = measurer.workloads();
  const Inputs files = workloads.files().read(*subject.algorithm, subject.problem);
  for (const InputSpec& input : subject.algorithm->inputs) {
    if (!subject.problem.has(input.name)) continue;
    std::string& print = manifest.inputs[origin_of(input, subject.problem)];
    if (print.empty()) print = fingerprint_of_input(files, input.name);
  }
  return identity_of(subject, workloads.pose(*subject.algorithm, subject.problem)->settings(),
                     measurer.devices().get(subject.variant->backend).info().name);
}

std::map<std::string, double> measure_traits(Device& device) {
  device.limit_memory(0);
  std::map<std::string, double> traits = device.measure_traits();
  for (const auto& [resource, rate] : device.measure_ceilings()) {
    traits[names_of(resource).key] = rate;
  }
  return traits;
}

}  // namespace triptych
