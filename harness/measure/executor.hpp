// Where cases are set up and run: in this process, or in a worker. It holds one case at a time.
// Samplers and tuners decide on the runs, and keep their results, on the calling side.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/cpu/device.hpp"
#include "harness/measure/device_pool.hpp"
#include "harness/measure/output_files.hpp"
#include "harness/measure/trial.hpp"

namespace triptych {

struct DeviceStatus {
  std::optional<DeviceInfo> info;  // nothing if the backend cannot run
  std::string why_not;
  double open_ms = 0;
  GpuLimits limits;
  bool reports_energy = false;
};

struct PosedProblem {
  Settings settings;  // with defaults and derived values filled in
  double work = 0;
  std::vector<std::string> warnings;  // about its files too
  std::vector<std::string> findings;
  Settings macros;                  // for kernel files
  bool suits_kernel_files = false;  // if their contract covers it
};

// Reports that a batch of an output has arrived.
struct Delivery {
  std::string output;
  std::int64_t items = 0;
  std::int64_t total_items = 0;
  std::vector<float> history;  // the batch's values, if the output is the history
};
using DeliveryListener = std::function<void(const Delivery&)>;

enum class StandIn : std::uint8_t { check, skip };

enum class RunKind : std::uint8_t {
  plain,
  saving,       // hands the outputs to any files that are open
  with_parts,   // times the algorithm's own stages too
  with_energy,  // then repeats the computing for about a second, to read its energy
};

// How many kernel files may compile at once. On a large machine, measuring keeps two cores.
inline std::size_t count_compilers() {
  const int cores = cpu::default_threads();
  return cores > 4 ? std::min(cores - 2, 32) : cores;
}

// All that it takes to choose a case's variant and knobs.
class Machine : public Interface {
 public:
  // Opens the device on first use.
  virtual DeviceStatus device(Backend backend) = 0;
  // Reads the files that the case names, and throws `bad_input`.
  virtual PosedProblem pose(const Case& subject) = 0;

  bool has(Backend backend) { return device(backend).info.has_value(); }
  // Throws `unsupported`, with the reason, if the backend cannot run.
  DeviceInfo info(Backend backend) {
    const DeviceStatus status = device(backend);
    if (!status.info) throw cannot_run(backend, status.why_not);
    return *status.info;
  }
};

class Executor : public Machine {
 public:
  // The device's ceilings, and other figures that help to interpret a comparison.
  virtual std::map<std::string, double> measure_traits(Backend backend) = 0;

  // Whether the raw inputs of later cases go to the CUDA device as they are read. Their upload is
  // then timed only once, so this suits a case that runs once.
  virtual void allow_direct_uploads(bool is_allowed) = 0;

  // Reads files and throws as pose() does.
  virtual std::string fingerprint_input(const Case& subject, const std::string& input) = 0;

  // Runs the variant on a small problem of the same kind, unless it has done so before. That loads
  // the code, and starts the threads and libraries, that a first run would otherwise wait for.
  virtual void warm_up(const Case& subject) = 0;

  // Starts to compile the kernel files of cases that will be loaded, in that order, if it can do so
  // beside the measuring. Nothing compiles while the host's processors are being timed.
  virtual void compile_ahead(std::span<const Case> /*cases*/) {}
  virtual void finish_compiling() {}

  // A case's steps, in order. Loading makes its inputs and its reference's results.
  virtual void load(const Case& subject) = 0;
  virtual void set_up(StandIn stand_in) = 0;
  virtual Run run(RunKind kind) = 0;
  virtual SetupRecord tear_down() = 0;

  // The files appear only on commit_outputs(). Throws at once if one cannot be written.
  virtual void open_outputs(const Case& subject, const OutputFiles& files,
                            const DeliveryListener& listener) = 0;
  virtual void commit_outputs() = 0;

  // Runs a wrong case again, and saves its result beside the right one. Returns a sentence on that.
  virtual std::string explain(const Case& subject, const Path& folder) = 0;
};

}  // namespace triptych
