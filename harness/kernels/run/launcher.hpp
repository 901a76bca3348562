// What each backend supplies to run a kernel file: memory for its arrays, and its launches.
#pragma once

#include "harness/kernels/run/elements.hpp"
#include "harness/kernels/source.hpp"

namespace triptych {

inline constexpr std::size_t kMaxArrays = 32;
// Each buffer has this many bytes before and after its array, which a kernel must leave alone.
inline constexpr std::int64_t kGuardBytes = 65536;

// A kernel file with all its macros and expressions settled.
struct Build {
  struct Launch {
    std::string entry;
    Extent threads;
    std::int64_t shared_bytes = 0;
  };

  std::shared_ptr<const KernelSource> source;
  Settings macros;
  std::vector<std::string> flags;
  std::vector<Launch> launches;
  Extent block;
  int cpu_threads = 1;
};

struct Argument : KernelArray {
  bool is_texture = false;  // It then has no guards, and is only written, whole.

  [[nodiscard]] std::int64_t guarded_bytes() const { return bytes_of(*this) + 2 * kGuardBytes; }
  [[nodiscard]] Extent extent() const { return Layout{.shape = shape}.extent(); }
};

// Arrays are known by their position among the arguments. An offset counts from an array's first
// element, and so is negative in the guard before it.
class Launcher : public Interface {
 public:
  virtual void write(std::size_t array, std::int64_t offset, std::span<const std::byte> bytes) = 0;
  virtual void read(std::size_t array, std::int64_t offset, std::span<std::byte> bytes) = 0;
  // Sets every bit of the array, which makes its real numbers NaN.
  virtual void poison(std::size_t array) = 0;
  // Queues all the launches, in order.
  virtual void launch() = 0;
};

// All throw `failure` with the compiler's message, or `unsupported` beyond the device's limits.
// Compiling returns the file in the cache, and needs no device.
Path compile_for_cpu(const Build& build);
Path compile_for_cuda(const Build& build, const std::string& architecture);
std::unique_ptr<Launcher> make_cpu_launcher(Device& device, const Build& build,
                                            const std::vector<Argument>& arguments);
std::unique_ptr<Launcher> make_cuda_launcher(Device& device, const Build& build,
                                             const std::vector<Argument>& arguments);
std::unique_ptr<Launcher> make_gl_launcher(Device& device, const Build& build,
                                           const std::vector<Argument>& arguments);

inline std::span<const float> as_floats(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float)};
}

}  // namespace triptych
