#include "backends/extent.hpp"

#include <fmt/core.h>

#include "backends/error.hpp"

namespace triptych {

std::int64_t Extent::count() const {
  return checked_product(checked_product(x, y), z);
}

std::string to_string(const Extent& extent) {
  return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
}

std::string format_bytes(std::int64_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  auto amount = static_cast<double>(bytes);
  for (const char* unit : {"KiB", "MiB", "GiB"}) {
    amount /= 1024;
    if (amount < 1024) return fmt::format("{:.2f} {}", amount, unit);
  }
  return fmt::format("{:.2f} TiB", amount / 1024);
}

std::int64_t checked_product(std::int64_t a, std::int64_t b) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 56;
  if (b != 0 && a > kLimit / b) {
    throw bad_input(fmt::format("{} x {} elements are more than the limit of 2^56", a, b));
  }
  return a * b;
}

void require_within(const Extent& extent, const Extent& limit, const std::string& what) {
  if (extent.fits_in(limit)) return;
  throw unsupported(fmt::format("{} of {} exceeds this device's limit of {}", what,
                                to_string(extent), to_string(limit)));
}

}  // namespace triptych
