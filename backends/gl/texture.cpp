#include "backends/gl/texture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "backends/error.hpp"

namespace triptych::gl {
namespace {

// OpenGL counts a transfer's bytes in 32 bits.
constexpr std::int64_t kFloatsPerTransfer = std::numeric_limits<GLsizei>::max() / kFloatBytes;

// Calls transfer(first slice, slices, values) on pieces that OpenGL can count.
template <class Value, class Transfer>
void in_pieces(std::span<Value> host, std::int64_t slice_size, Transfer transfer) {
  const std::int64_t slices = std::ssize(host) / slice_size;
  const std::int64_t per_piece = kFloatsPerTransfer / slice_size;
  for (std::int64_t first = 0; first < slices; first += per_piece) {
    const std::int64_t count = std::min(per_piece, slices - first);
    transfer(static_cast<GLint>(first), static_cast<GLsizei>(count),
             host.subspan(first * slice_size, count * slice_size));
  }
}

}  // namespace

Texture::Texture(Device& device, Shape shape, const Extent& extent, int channels,
                 const std::string& what)
    : extent_(extent), channels_(channels) {
  const bool volume = shape == Shape::volume;
  require_within(extent, volume ? device.limits().texture_3d : device.limits().texture_layers,
                 "a texture for " + what);
  if (slice_size() > kFloatsPerTransfer) {
    throw unsupported("one slice of " + what + " exceeds OpenGL's limit of 2 GiB per transfer");
  }
  reservation_ = device.reserve(extent.count() * channels * kFloatBytes, what);

  glCreateTextures(volume ? GL_TEXTURE_3D : GL_TEXTURE_2D_ARRAY, 1, name_.receive());
  glTextureStorage3D(name(), 1, storage_format(), static_cast<GLsizei>(extent.x),
                     static_cast<GLsizei>(extent.y), static_cast<GLsizei>(extent.z));
  // The sides are valid, so any error is the driver's way of refusing the total.
  if (glGetError() != GL_NO_ERROR) {
    throw unsupported("a texture of " + format_bytes(extent.count() * channels * kFloatBytes) +
                      " for " + what + " exceeds this OpenGL driver's limit");
  }
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTextureParameteri(name(), filter, GL_LINEAR);
  }
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTextureParameteri(name(), axis, GL_CLAMP_TO_EDGE);
  }
  const std::array poison{NAN, NAN};
  glClearTexImage(name(), 0, pixel_format(), GL_FLOAT, poison.data());
  check("allocate " + what);
}

void Texture::bind_sampler(GLuint unit) const {
  glBindTextureUnit(unit, name());
}

void Texture::bind_image(GLuint unit) const {
  glBindImageTexture(unit, name(), 0, GL_TRUE, 0, GL_READ_WRITE, storage_format());
}

void Texture::upload(std::span<const float> host) {
  in_pieces(host, slice_size(), [&](GLint first, GLsizei slices, std::span<const float> values) {
    glTextureSubImage3D(name(), 0, 0, 0, first, static_cast<GLsizei>(extent_.x),
                        static_cast<GLsizei>(extent_.y), slices, pixel_format(), GL_FLOAT,
                        values.data());
  });
  check("upload a texture");
}

void Texture::download(std::span<float> host) const {
  in_pieces(host, slice_size(), [&](GLint first, GLsizei slices, std::span<float> values) {
    glGetTextureSubImage(name(), 0, 0, 0, first, static_cast<GLsizei>(extent_.x),
                         static_cast<GLsizei>(extent_.y), slices, pixel_format(), GL_FLOAT,
                         static_cast<GLsizei>(values.size_bytes()), values.data());
  });
  check("download a texture");
}

}  // namespace triptych::gl
