#include "backends/gl/check.hpp"

#include <fmt/core.h>

#include "backends/error.hpp"

namespace triptych::gl {

void check(std::string_view action) {
  const GLenum code = glGetError();
  if (code == GL_NO_ERROR) return;
  const std::string prefix = fmt::format("OpenGL could not {}: ", action);
  if (code == GL_CONTEXT_LOST) throw Error(Error::Kind::device_lost, prefix + "the GPU was reset");
  if (code == GL_OUT_OF_MEMORY) throw unsupported(prefix + "out of memory");
  throw failure(prefix + fmt::format("error {:#06x}", code));
}

}  // namespace triptych::gl
