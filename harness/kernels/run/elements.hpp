// The values of a kernel's arrays, to and from their bytes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "algorithms/contract.hpp"

namespace triptych {

using Bytes = std::vector<std::byte>;

// In the order of ElementType.
inline constexpr std::array kElementTypeNames{"float32", "float64", "int32", "uint32",
                                              "int16",   "uint16",  "uint8"};

inline bool is_real(ElementType type) {
  return type == ElementType::float32 || type == ElementType::float64;
}

std::int64_t size_of(ElementType type);
inline std::int64_t bytes_of(const KernelArray& array) {
  return array.count() * size_of(array.type);
}

// Whether the type has this value, or for a real type a finite one next to it.
bool can_hold(ElementType type, double value);

Bytes to_bytes(ElementType type, std::span<const double> values);
std::vector<double> to_values(ElementType type, std::span<const std::byte> bytes);

}  // namespace triptych
