// An NVIDIA GPU's clocks and power limit, from the management library that comes with its driver.
// The library is loaded at run time, and works under both CUDA and OpenGL.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace triptych {

struct Clocks {
  int core_mhz = 0;
  int memory_mhz = 0;
  std::set<std::string> throttles;  // why the driver lowers the clocks

  // The throttles, as in "heat and power".
  [[nodiscard]] std::string reasons() const;
  // Keeps the lower clocks, and the throttles of both.
  void keep_worst(const Clocks& other);
};

// Each is 0 where the driver does not tell.
struct GpuLimits {
  int power_w = 0;  // the enforced limit, whoever set it
  int default_power_w = 0;
  int core_mhz = 0;  // the maximum clock

  [[nodiscard]] bool is_capped() const { return power_w > 0 && power_w < default_power_w; }
};

class ClockSensor {
 public:
  // `uuid` is the GPU's, as format_uuid() spells it.
  explicit ClockSensor(const std::string& uuid, const char* library = "libnvidia-ml.so.1");

  // Empty if the library is missing, does not know the GPU, or does not report its clocks.
  [[nodiscard]] std::optional<Clocks> read() const;
  [[nodiscard]] GpuLimits limits() const;
  // A counter of the whole card's energy, which moves about ten times a second.
  [[nodiscard]] std::optional<double> energy_mj() const;

 private:
  void* library_ = nullptr;
  void* gpu_ = nullptr;
};

}  // namespace triptych
