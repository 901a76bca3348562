#include "harness/system/fingerprint.hpp"

#include <fmt/core.h>
#include <zlib.h>

namespace triptych {

std::string fingerprint(std::string_view bytes) {
  const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
  return fmt::format("{:08x}", crc32_z(0, data, bytes.size()));
}

}  // namespace triptych
