// A shader storage buffer.
#pragma once

#include <cmath>
#include <span>
#include <string>

#include "backends/error.hpp"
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
    // A driver may defer the allocation until first use, which would fall in a timed run.
    const float poison = NAN;
    glClearNamedBufferData(name_.get(), GL_R32F, GL_RED, GL_FLOAT, &poison);
    check("allocate " + what);
  }

  [[nodiscard]] GLuint name() const { return name_.get(); }

  void upload(std::span<const T> host, std::int64_t offset = 0) {
    glNamedBufferSubData(name_.get(), offset * sizeof(T), host.size_bytes(), host.data());
    check("upload a buffer");
  }

  void download(std::span<T> host, std::int64_t offset = 0) const {
    glGetNamedBufferSubData(name_.get(), offset * sizeof(T), host.size_bytes(), host.data());
    check("download a buffer");
  }

  void zero() {
    glClearNamedBufferData(name_.get(), GL_R32F, GL_RED, GL_FLOAT, nullptr);
    check("clear a buffer");
  }

  void bind(GLuint binding) const {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, name_.get());
  }

  void bind_as_uniforms(GLuint binding) const {
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, name_.get());
  }

 private:
  Device::Reservation reservation_;
  BufferName name_;
};

// Throws `unsupported` if a shader cannot bind a whole buffer of that size.
inline void require_bindable(const Device& device, std::int64_t bytes, const std::string& what) {
  if (bytes <= device.limits().buffer_bytes) return;
  throw unsupported("a buffer of " + format_bytes(bytes) + " for " + what +
                    " exceeds this OpenGL driver's limit of " +
                    format_bytes(device.limits().buffer_bytes));
}

// Allocates a buffer that a shader can bind whole, or throws `unsupported`.
template <class T>
Buffer<T> bindable(Device& device, std::int64_t count, const std::string& what) {
  require_bindable(device, count * static_cast<std::int64_t>(sizeof(T)), what);
  return {device, count, what};
}

}  // namespace triptych::gl
