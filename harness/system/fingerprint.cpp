#include "harness/system/fingerprint.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <zlib.h>

namespace triptych {

std::string fingerprint(std::string_view bytes) {
  const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
  return fmt::format("{:08x}", crc32_z(0, data, bytes.size()));
}

std::string long_fingerprint(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace triptych
