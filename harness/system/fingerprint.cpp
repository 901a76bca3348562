#include "harness/system/fingerprint.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <zlib.h>

namespace triptych {

void Fingerprinter::add(std::string_view bytes) {
  if (bytes.empty()) return;  // zlib starts afresh at a null pointer.
  checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string Fingerprinter::digits() const {
  return fmt::format("{:08x}", checksum_);
}

std::string fingerprint(std::string_view bytes) {
  Fingerprinter whole;
  whole.add(bytes);
  return whole.digits();
}

std::string long_fingerprint(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace triptych
