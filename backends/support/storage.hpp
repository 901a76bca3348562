// Plain values of any type, in host or device memory.
#pragma once

#include <memory>
#include <vector>

#include "backends/array_view.hpp"

namespace triptych {

// On a device, these follow the order of cuda::launch_stream(). Host memory may be used as soon as
// a copy returns.
std::shared_ptr<void> allocate_bytes(std::size_t bytes, Memory memory);
void copy_bytes(ArrayView<const std::byte> source, ArrayView<std::byte> target);

// Copies of a storage share its values.
template <class T>
class Storage {
 public:
  Storage() = default;
  // Leaves the values unset.
  Storage(std::int64_t count, Memory memory)
      : owner_(allocate_bytes(count * sizeof(T), memory)),
        view_(static_cast<T*>(owner_.get()), count, memory) {}
  // Takes a copy of the values.
  Storage(ArrayView<const T> values, Memory memory) : Storage(std::ssize(values), memory) {
    copy_bytes(values.bytes(), view_.bytes());
  }

  [[nodiscard]] T* data() const { return view_.data(); }
  [[nodiscard]] bool empty() const { return view_.empty(); }
  [[nodiscard]] Memory memory() const { return view_.memory(); }
  [[nodiscard]] ArrayView<T> view() const { return view_; }

  [[nodiscard]] std::vector<T> to_vector() const {
    std::vector<T> values(view_.size());
    copy_bytes(view_.bytes(), ArrayView<T>(values).bytes());
    return values;
  }

 private:
  std::shared_ptr<void> owner_;
  ArrayView<T> view_;
};

// The values themselves if they lie in `memory`, and otherwise a copy in `scratch`.
inline ArrayView<const float> in_memory(Memory memory, ArrayView<const float> values,
                                        Storage<float>& scratch) {
  if (values.memory() == memory) return values;
  scratch = Storage<float>(values, memory);
  return scratch.view();
}

}  // namespace triptych
