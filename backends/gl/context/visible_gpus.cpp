#include "backends/gl/context/visible_gpus.hpp"

#include <array>
#include <cstdlib>

#include "backends/device.hpp"
#include "backends/support/driver_call.hpp"

namespace triptych::gl {

std::optional<std::vector<std::string>> visible_nvidia_gpus(const char* library) {
  if (std::getenv("CUDA_VISIBLE_DEVICES") == nullptr) return std::nullopt;
  std::vector<std::string> uuids;
  void* driver = dlopen(library, RTLD_LAZY);
  if (driver == nullptr || !call_driver(driver, "cuInit", 0U)) return uuids;

  int gpu = 0;
  for (int index = 0; call_driver(driver, "cuDeviceGet", &gpu, index); ++index) {
    std::array<char, 16> uuid{};
    call_driver(driver, "cuDeviceGetUuid", uuid.data(), gpu);
    uuids.push_back(format_uuid(uuid.data()));
  }
  return uuids;
}

}  // namespace triptych::gl
