// Ownership of a C API's handle, and of objects that never move.
#pragma once

#include <utility>

namespace triptych {

// A move-only owner that calls `release` on a handle other than zero.
template <class Handle, auto release>
class Owner {
 public:
  Owner() = default;
  explicit Owner(Handle handle) : handle_(handle) {}
  Owner(Owner&& other) noexcept : handle_(std::exchange(other.handle_, Handle{})) {}
  Owner& operator=(Owner&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  ~Owner() {
    if (handle_ != Handle{}) release(handle_);
  }

  [[nodiscard]] Handle get() const { return handle_; }
  // Where a creating call writes the handle. Only for an empty owner.
  Handle* receive() { return &handle_; }

 private:
  Handle handle_{};
};

// The base of a class that is held by pointer and neither copied nor moved.
class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  Interface(Interface&&) = delete;
  Interface& operator=(Interface&&) = delete;
  virtual ~Interface() = default;
};

}  // namespace triptych
