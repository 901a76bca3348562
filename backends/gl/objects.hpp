// Owners of OpenGL's object names.
#pragma once

#include "backends/gl/check.hpp"
#include "backends/support/owner.hpp"

namespace triptych::gl {

inline void delete_buffer(GLuint name) {
  glDeleteBuffers(1, &name);
}
inline void delete_fence(GLsync fence) {
  glDeleteSync(fence);
}
inline void delete_framebuffer(GLuint name) {
  glDeleteFramebuffers(1, &name);
}
inline void delete_program(GLuint name) {
  glDeleteProgram(name);
}
inline void delete_query(GLuint name) {
  glDeleteQueries(1, &name);
}
inline void delete_shader(GLuint name) {
  glDeleteShader(name);
}
inline void delete_texture(GLuint name) {
  glDeleteTextures(1, &name);
}
inline void delete_vertex_array(GLuint name) {
  glDeleteVertexArrays(1, &name);
}

using BufferName = Owner<GLuint, delete_buffer>;
using Fence = Owner<GLsync, delete_fence>;
using FramebufferName = Owner<GLuint, delete_framebuffer>;
using ProgramName = Owner<GLuint, delete_program>;
using QueryName = Owner<GLuint, delete_query>;
using ShaderName = Owner<GLuint, delete_shader>;
using TextureName = Owner<GLuint, delete_texture>;
using VertexArrayName = Owner<GLuint, delete_vertex_array>;

}  // namespace triptych::gl
