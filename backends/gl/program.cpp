#include "backends/gl/program.hpp"

#include <fmt/core.h>

#include <array>
#include <sstream>

#include "backends/embedded.hpp"
#include "backends/error.hpp"
#include "backends/gl/device.hpp"

namespace triptych::gl {
namespace {

std::string with_includes(const std::string& path) {
  constexpr std::string_view kInclude = "#include \"";
  std::istringstream lines{std::string(embedded_file(path))};
  std::string source;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kInclude)) {
      source += with_includes(line.substr(kInclude.size(), line.rfind('"') - kInclude.size()));
    } else {
      source += line + '\n';
    }
  }
  return source;
}

std::string preamble_of(const Defines& defines) {
  std::string preamble = "#version 450 core\n";
  for (const std::string& define : defines) preamble += fmt::format("#define {}\n", define);
  return preamble;
}

struct Stage {
  GLenum type;
  std::string path;
  std::string source;
};

Stage embedded_stage(GLenum type, const std::string& path, const std::string& preamble) {
  return {type, path, preamble + with_includes(path)};
}

Extent work_group_of(GLuint program) {
  std::array<GLint, 3> sides{};
  glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, sides.data());
  return {sides[0], sides[1], sides[2]};
}

ShaderName compile(const Stage& stage) {
  const char* text = stage.source.c_str();
  ShaderName shader(glCreateShader(stage.type));
  glShaderSource(shader.get(), 1, &text, nullptr);
  glCompileShader(shader.get());

  GLint compiled = GL_FALSE;
  glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    check_for_reset("compile a shader");
    std::array<char, 4096> log{};
    glGetShaderInfoLog(shader.get(), log.size(), nullptr, log.data());
    throw failure(fmt::format("{} does not compile: {}", stage.path, log.data()));
  }
  return shader;
}

ProgramName link(const std::vector<Stage>& stages) {
  ProgramName program(glCreateProgram());
  for (const Stage& stage : stages) glAttachShader(program.get(), compile(stage).get());
  glLinkProgram(program.get());

  GLint linked = GL_FALSE;
  glGetProgramiv(program.get(), GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    check_for_reset("link a program");
    std::array<char, 4096> log{};
    glGetProgramInfoLog(program.get(), log.size(), nullptr, log.data());
    throw failure(fmt::format("{} does not link: {}", stages.back().path, log.data()));
  }
  check("build a program");
  return program;
}

std::string work_group_layout(const Device& device, const Extent& group) {
  const BlockLimits& limits = device.info().blocks;
  if (group.count() > limits.threads) {
    throw unsupported(fmt::format("a `block` of {} invocations exceeds this device's limit of {}",
                                  group.count(), limits.threads));
  }
  require_within(group, limits.sides, "a `block`");
  return fmt::format("layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;\n",
                     group.x, group.y, group.z);
}

// A direct dispatch of no work groups never reaches the driver's compiler.
void dispatch_nothing() {
  constexpr std::array<GLuint, 3> kNoGroups{};
  BufferName counts;
  glCreateBuffers(1, counts.receive());
  glNamedBufferStorage(counts.get(), sizeof(kNoGroups), kNoGroups.data(), 0);
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, counts.get());
  glDispatchComputeIndirect(0);
}

void draw_nothing() {
  glViewport(0, 0, 0, 0);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace

void Program::use(void (*empty_command)()) const {
  glUseProgram(name_.get());
  if (std::exchange(was_used_, true)) return;
  if (Device* device = Device::current()) device->set_up_late(empty_command);
}

void Program::set(const char* uniform, int value) const {
  glProgramUniform1i(name_.get(), glGetUniformLocation(name_.get(), uniform), value);
}

void Program::set(const char* uniform, float value) const {
  glProgramUniform1f(name_.get(), glGetUniformLocation(name_.get(), uniform), value);
}

void Program::set(const char* uniform, Vec3f value) const {
  const GLint location = glGetUniformLocation(name_.get(), uniform);
  glProgramUniform3f(name_.get(), location, value.x, value.y, value.z);
}

void Program::set(const char* uniform, std::span<const Vec3f> values) const {
  const GLint location = glGetUniformLocation(name_.get(), uniform);
  glProgramUniform3fv(name_.get(), location, static_cast<GLsizei>(values.size()),
                      &values.front().x);
}

ComputeProgram::ComputeProgram(const Device& device, const std::string& path,
                               const Extent& work_group, const Defines& defines)
    : ComputeProgram(
          device,
          link({embedded_stage(GL_COMPUTE_SHADER, path,
                               preamble_of(defines) + work_group_layout(device, work_group))})) {}

ComputeProgram::ComputeProgram(const Device& device, ProgramName name)
    : Program(std::move(name)),
      work_group_(work_group_of(this->name())),
      group_count_limit_(device.limits().work_group_count) {}

ComputeProgram ComputeProgram::from_text(const Device& device, const std::string& name,
                                         const std::string& text) {
  return {device, link({{GL_COMPUTE_SHADER, name, text}})};
}

void ComputeProgram::dispatch(const Extent& invocations, Submit submit) const {
  const Extent groups{ceil_div(invocations.x, work_group_.x),
                      ceil_div(invocations.y, work_group_.y),
                      ceil_div(invocations.z, work_group_.z)};
  require_within(groups, group_count_limit_, "a grid");
  if (const Device* device = Device::current()) device->throw_if_cancelled();
  use(dispatch_nothing);
  glDispatchCompute(groups.x, groups.y, groups.z);
  if (submit == Submit::at_once) glFlush();
  check("dispatch a compute shader");
}

FragmentProgram::FragmentProgram(const std::string& path, const Defines& defines)
    : Program(link({embedded_stage(GL_VERTEX_SHADER, "backends/gl/cover.vert", preamble_of({})),
                    embedded_stage(GL_FRAGMENT_SHADER, path, preamble_of(defines))})) {
  glCreateFramebuffers(1, framebuffer_.receive());
  glCreateVertexArrays(1, no_vertices_.receive());
  check("create a framebuffer");
}

void FragmentProgram::draw(const Texture& target, int layer, int first_row, int rows,
                           Blend blend) const {
  glNamedFramebufferTextureLayer(framebuffer_.get(), GL_COLOR_ATTACHMENT0, target.name(), 0, layer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.get());
  if (blend == Blend::add) glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  draw({0, first_row, static_cast<int>(target.extent().x), rows});
  glDisable(GL_BLEND);
}

void FragmentProgram::draw(const Viewport& viewport) const {
  glBindVertexArray(no_vertices_.get());
  use(draw_nothing);
  glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glFlush();
  check("draw with a fragment shader");
}

void barrier() {
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

}  // namespace triptych::gl
