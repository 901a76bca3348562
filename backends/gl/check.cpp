#include "backends/gl/check.hpp"

#include <fmt/core.h>

#include "backends/error.hpp"

namespace triptych::gl {
namespace {

std::string could_not(std::string_view action, std::string_view cause) {
  return fmt::format("OpenGL could not {}: {}", action, cause);
}

Error reset_during(std::string_view action) {
  return {Error::Kind::device_lost, could_not(action, "the GPU was reset")};
}

}  // namespace

void check_for_reset(std::string_view action) {
  if (glGetGraphicsResetStatus() != GL_NO_ERROR) throw reset_during(action);
}

void check(std::string_view action) {
  const GLenum code = glGetError();
  if (code == GL_NO_ERROR) return;
  if (code == GL_CONTEXT_LOST) throw reset_during(action);
  check_for_reset(action);
  if (code == GL_OUT_OF_MEMORY) throw unsupported(could_not(action, "out of memory"));
  throw failure(could_not(action, fmt::format("error {:#06x}", code)));
}

}  // namespace triptych::gl
