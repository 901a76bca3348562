#include "harness/kernels/run/elements.hpp"

#include <cmath>
#include <cstring>
#include <limits>

namespace triptych {
namespace {

// Calls `function` with a zero of that type.
template <class Function>
auto with_type(ElementType type, const Function& function) {
  switch (type) {
    case ElementType::float32:
      return function(float{});
    case ElementType::float64:
      return function(double{});
    case ElementType::int32:
      return function(std::int32_t{});
    case ElementType::uint32:
      return function(std::uint32_t{});
    case ElementType::int16:
      return function(std::int16_t{});
    case ElementType::uint16:
      return function(std::uint16_t{});
    default:
      return function(std::uint8_t{});
  }
}

}  // namespace

std::int64_t size_of(ElementType type) {
  return with_type(type, [](auto zero) { return static_cast<std::int64_t>(sizeof(zero)); });
}

bool can_hold(ElementType type, double value) {
  const bool is_in_range = with_type(type, [&]<class Element>(Element /*zero*/) {
    return value >= std::numeric_limits<Element>::lowest() &&
           value <= std::numeric_limits<Element>::max();
  });
  return is_in_range && (is_real(type) || value == std::floor(value));
}

Bytes to_bytes(ElementType type, std::span<const double> values) {
  Bytes bytes(values.size() * size_of(type));
  with_type(type, [&]<class Element>(Element /*zero*/) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto element = static_cast<Element>(values[i]);
      std::memcpy(&bytes[i * sizeof(Element)], &element, sizeof(Element));
    }
  });
  return bytes;
}

std::vector<double> to_values(ElementType type, std::span<const std::byte> bytes) {
  std::vector<double> values(bytes.size() / size_of(type));
  with_type(type, [&]<class Element>(Element element) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::memcpy(&element, &bytes[i * sizeof(Element)], sizeof(Element));
      values[i] = element;
    }
  });
  return values;
}

}  // namespace triptych
