// What the three backends have in common: a device with a name, a memory budget and a clock.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "backends/array.hpp"
#include "backends/support/clock_sensor.hpp"
#include "backends/support/owner.hpp"
#include "backends/support/resource.hpp"

namespace triptych {

enum class Backend : std::uint8_t { cpu, cuda, gl };
inline constexpr std::array kBackends{Backend::cpu, Backend::cuda, Backend::gl};
inline constexpr bool kBuiltWithCuda = TRIPTYCH_CUDA;

std::string to_string(Backend backend);
Backend parse_backend(const std::string& name);

// The size limits of a CUDA block or an OpenGL work group.
struct BlockLimits {
  Extent sides;
  std::int64_t threads = 0;
};

struct DeviceInfo {
  Backend backend = Backend::cpu;
  int index = 0;
  std::string name;
  std::string driver;
  std::string uuid;  // the same under CUDA and OpenGL; empty where the driver does not tell
  std::int64_t memory_bytes = 0;
  bool software = false;  // a GPU's API, running on the CPU
  BlockLimits blocks;
  std::string architecture;  // what CUDA compiles for: "sm_90"
};

// A CUDA kernel's use of a multiprocessor's resources.
struct Footprint {
  int registers = 0;     // per thread
  double occupancy = 0;  // resident threads over the maximum, at this block size
  int spill_bytes = 0;   // per thread, in local memory for want of registers
};

// Time stamps that are queued with a device's work, and taken when the device reaches them.
class Timeline : public Interface {
 public:
  // Returns the stamp's number.
  virtual int mark() = 0;
  // Takes a stamp in the upload stream, on a device that overlaps uploads with computing.
  virtual int mark_early_upload() { return mark(); }
  // Waits for the later stamp.
  virtual double elapsed_ms(int from, int to) = 0;
};

class Device : public Interface {
 public:
  // A share of the memory budget, given back on destruction.
  using Reservation = std::unique_ptr<Interface>;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }

  // Every allocation reserves first. Throws `unsupported` past the limit or the free memory.
  [[nodiscard]] Reservation reserve(std::int64_t bytes, const std::string& what);
  // The bytes that may still be allocated, less a margin for a GPU driver's own needs and rounding.
  [[nodiscard]] std::int64_t memory_left() const;
  // Sets the limit (0 for none) and starts a new count of the peak.
  void limit_memory(std::int64_t bytes);
  [[nodiscard]] std::int64_t memory_limit() const { return limit_bytes_; }
  [[nodiscard]] std::int64_t peak_memory() const { return peak_bytes_; }

  // Records a stage's footprint. Only the first kernel of each stage counts, until
  // take_footprints().
  void note_kernel(const std::string& stage, Footprint use) { footprints_.emplace(stage, use); }
  std::map<std::string, Footprint> take_footprints() { return std::exchange(footprints_, {}); }

  // Empty if the driver does not report clocks.
  std::optional<Clocks> read_clocks() { return sensor().read(); }
  GpuLimits read_limits() { return sensor().limits(); }
  std::optional<double> read_energy_mj() { return sensor().energy_mj(); }

  // Does set-up work that has to wait until a run is under way, such as a driver's compiling of a
  // shader for the textures that are bound. A StageClock takes that time out of its stages.
  void set_up_late(const std::function<void()>& work);
  // The total time in set_up_late() since the device was opened.
  [[nodiscard]] double late_setup_ms() const { return late_setup_ms_; }

  // After a stop request, work ends at its next step with an Error of the kind `cancelled`. A
  // parallel loop cannot throw, and skips its work until the stage ends.
  void stop_on(std::stop_token stop) { stop_ = std::move(stop); }
  [[nodiscard]] bool is_cancelled() const { return stop_.stop_requested(); }
  void throw_if_cancelled() const {
    if (is_cancelled()) throw Error(Error::Kind::cancelled, "cancelled");
  }

  // Waits for all queued work, and throws if any of it failed.
  virtual void synchronize() = 0;
  // By default a wall clock that synchronizes at every stamp.
  virtual std::unique_ptr<Timeline> make_timeline();
  // Displaces whatever the caches hold.
  virtual void evict_caches() = 0;
  // Makes transfers from and to `array` as fast as they can be.
  virtual void pin(const Array& /*array*/) {}
  // The peak rate of each of the device's resources, in billions per second.
  virtual Amounts measure_ceilings() = 0;
  // Further figures about the device itself that help to read a comparison, by name.
  virtual std::map<std::string, double> measure_traits() { return {}; }

 protected:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  [[nodiscard]] virtual std::int64_t free_memory() const = 0;

 private:
  class Share;
  static constexpr std::int64_t kNoLimit = std::numeric_limits<std::int64_t>::max();

  const ClockSensor& sensor() { return sensor_ ? *sensor_ : sensor_.emplace(info_.uuid); }

  DeviceInfo info_;
  std::stop_token stop_;
  double late_setup_ms_ = 0;
  std::int64_t limit_bytes_ = kNoLimit;
  std::int64_t reserved_bytes_ = 0;
  std::int64_t peak_bytes_ = 0;
  std::map<std::string, Footprint> footprints_;
  std::optional<ClockSensor> sensor_;
};

// Both throw `unsupported`, with the reason, if the backend cannot run here.
int count_devices(Backend backend);
std::unique_ptr<Device> open_device(Backend backend, int index = 0);

// The number of GPUs, which have the lowest device indices: under CUDA if it can run, or else under
// OpenGL.
int count_gpus();

// Sixteen bytes in hexadecimal.
std::string format_uuid(const void* bytes);

}  // namespace triptych
