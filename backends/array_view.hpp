// A view of values in host or device memory. Engines read and write through these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <type_traits>

#include "backends/error.hpp"

namespace triptych {

enum class Memory : std::uint8_t { host, cuda };

// Non-owning. Vectors and spans convert to views of host memory, and such views back to spans.
template <class T>
class ArrayView {
 public:
  ArrayView() = default;
  ArrayView(T* data, std::size_t size, Memory memory = Memory::host)
      : data_(data), size_(size), memory_(memory) {}

  template <std::ranges::contiguous_range Range>
    requires std::is_convertible_v<Range, std::span<T>>
  ArrayView(Range&& host) {
    const std::span<T> values = std::forward<Range>(host);
    data_ = values.data();
    size_ = values.size();
  }

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  ArrayView(ArrayView<Mutable> view) : ArrayView(view.data(), view.size(), view.memory()) {}

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t size_bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Memory memory() const { return memory_; }

  [[nodiscard]] ArrayView first(std::size_t count) const { return subspan(0, count); }
  [[nodiscard]] ArrayView subspan(std::size_t start) const { return subspan(start, size_ - start); }
  [[nodiscard]] ArrayView subspan(std::size_t start, std::size_t count) const {
    return {data_ + start, count, memory_};
  }

  [[nodiscard]] auto bytes() const {
    using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
    return ArrayView<Byte>(reinterpret_cast<Byte*>(data_), size_bytes(), memory_);
  }

  // Both throw `unsupported` for values on a device, which are never copied implicitly.
  [[nodiscard]] std::span<T> host() const {
    if (memory_ == Memory::host) return {data_, size_};
    throw unsupported("an array lies on a CUDA device, and this step needs it in host memory");
  }
  template <class Element>
    requires std::is_convertible_v<std::span<T>, std::span<Element>>
  operator std::span<Element>() const {
    return host();
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
  Memory memory_ = Memory::host;
};

}  // namespace triptych
