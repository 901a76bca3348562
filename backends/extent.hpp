// Sizes, x first, and arithmetic on them.
#pragma once

#include <cstdint>
#include <string>

namespace triptych {

inline constexpr std::int64_t kMebibyte = std::int64_t{1} << 20;
inline constexpr std::int64_t kFloatBytes = sizeof(float);

struct Extent {
  std::int64_t x = 1;
  std::int64_t y = 1;
  std::int64_t z = 1;

  // Throws if the product is too large to count in bytes.
  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] bool fits_in(const Extent& limit) const {
    return x <= limit.x && y <= limit.y && z <= limit.z;
  }
  bool operator==(const Extent&) const = default;
};

// "512x512x350"
std::string to_string(const Extent& extent);

// "1.50 GiB"
std::string format_bytes(std::int64_t bytes);

// Multiplies two element counts. Throws past 2^56, which leaves room to count their bytes.
std::int64_t checked_product(std::int64_t a, std::int64_t b);

// Throws `unsupported`, naming the limit, if `extent` exceeds it.
void require_within(const Extent& extent, const Extent& limit, const std::string& what);

constexpr std::int64_t ceil_div(std::int64_t count, std::int64_t group) {
  return (count + group - 1) / group;
}

}  // namespace triptych
