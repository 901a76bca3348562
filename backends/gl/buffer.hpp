// A shader storage buffer.
#pragma once

#include <span>
#include <string>

#include "backends/gl/device.hpp"
#include "backends/gl/objects.hpp"

namespace triptych::gl {

template <class T>
class Buffer {
 public:
  Buffer(Device& device, std::int64_t count, const std::string& what) {
    const std::int64_t bytes = count * static_cast<std::int64_t>(sizeof(T));
    reservation_ = device.reserve(bytes, what);
    glCreateBuffers(1, name_.receive());
    glNamedBufferStorage(name_.get(), bytes, nullptr, GL_DYNAMIC_STORAGE_BIT);
    check("allocate " + what);
  }

  [[nodiscard]] GLuint name() const { return name_.get(); }

  void upload(std::span<const T> host) {
    glNamedBufferSubData(name_.get(), 0, host.size_bytes(), host.data());
    check("upload a buffer");
  }

  void bind(GLuint binding) const {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, name_.get());
  }

 private:
  Device::Reservation reservation_;
  BufferName name_;
};

}  // namespace triptych::gl
