#include "backends/gl/texture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "backends/error.hpp"

namespace triptych::gl {
namespace {

// Whole rows of a texture, with their offset and count in the host array.
struct Piece {
  GLint first_row;
  GLint first_slice;
  GLsizei rows;
  GLsizei slices;
  std::int64_t offset;
  std::int64_t count;
};

// Each piece is as many whole slices as fit the staging buffer, or else some rows of one slice.
std::vector<Piece> cut_into_pieces(std::int64_t values, std::int64_t row_size,
                                   std::int64_t height) {
  const std::int64_t all_rows = values / row_size;
  std::vector<Piece> pieces;
  for (std::int64_t row = 0; row < all_rows;) {
    const std::int64_t fitting = std::min(Staging::kFloats / row_size, all_rows - row);
    const std::int64_t rows = std::min(fitting, height - row % height);
    const std::int64_t slices = rows == height ? fitting / height : 1;
    pieces.push_back({static_cast<GLint>(row % height), static_cast<GLint>(row / height),
                      static_cast<GLsizei>(rows), static_cast<GLsizei>(slices), row * row_size,
                      rows * slices * row_size});
    row += rows * slices;
  }
  return pieces;
}

}  // namespace

Texture::Texture(Device& device, Shape shape, const Extent& extent, int channels,
                 const std::string& what)
    : staging_(&device.staging()), shape_(shape), extent_(extent), channels_(channels) {
  const bool volume = shape == Shape::volume;
  require_within(extent, volume ? device.limits().texture_3d : device.limits().texture_layers,
                 "a texture for " + what);
  reservation_ = device.reserve(extent.count() * channels * kFloatBytes, what);

  glCreateTextures(target(), 1, name_.receive());
  if (shape == Shape::image) {
    glTextureStorage2D(name(), 1, storage_format(channels_), static_cast<GLsizei>(extent.x),
                       static_cast<GLsizei>(extent.y));
  } else {
    glTextureStorage3D(name(), 1, storage_format(channels_), static_cast<GLsizei>(extent.x),
                       static_cast<GLsizei>(extent.y), static_cast<GLsizei>(extent.z));
  }
  // The sides are valid, so any error means that the driver refuses the total size.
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

bool Texture::may_have_layers(const Device& device, const Extent& extent, int channels) {
  if (!extent.fits_in(device.limits().texture_layers)) return false;
  if (channels * kFloatBytes * extent.count() <= device.limits().texture_bytes) return true;
  glTexImage3D(GL_PROXY_TEXTURE_2D_ARRAY, 0, storage_format(channels),
               static_cast<GLsizei>(extent.x), static_cast<GLsizei>(extent.y),
               static_cast<GLsizei>(extent.z), 0, GL_RED, GL_FLOAT, nullptr);
  GLint width = 0;  // Stays 0 if the driver would refuse the texture.
  glGetTexLevelParameteriv(GL_PROXY_TEXTURE_2D_ARRAY, 0, GL_TEXTURE_WIDTH, &width);
  check("ask for the size of its textures");
  return width > 0;
}

void Texture::bind_sampler(GLuint unit) const {
  glBindTextureUnit(unit, name());
}

void Texture::bind_image(GLuint unit) const {
  glBindImageTexture(unit, name(), 0, GL_TRUE, 0, GL_READ_WRITE, storage_format(channels_));
}

void Texture::upload(std::span<const float> host, std::int64_t first_slice) {
  for (const Piece& piece : cut_into_pieces(std::ssize(host), extent_.x * channels_, extent_.y)) {
    staging_->upload(host.subspan(piece.offset, piece.count), [&] {
      if (shape_ == Shape::image) {
        glTextureSubImage2D(name(), 0, 0, piece.first_row, static_cast<GLsizei>(extent_.x),
                            piece.rows, pixel_format(), GL_FLOAT, nullptr);
        return;
      }
      glTextureSubImage3D(name(), 0, 0, piece.first_row,
                          static_cast<GLint>(first_slice + piece.first_slice),
                          static_cast<GLsizei>(extent_.x), piece.rows, piece.slices, pixel_format(),
                          GL_FLOAT, nullptr);
    });
  }
}

void Texture::download(std::span<float> host, std::int64_t first_slice) const {
  for (const Piece& piece : cut_into_pieces(std::ssize(host), extent_.x * channels_, extent_.y)) {
    staging_->download(host.subspan(piece.offset, piece.count), [&] {
      glGetTextureSubImage(name(), 0, 0, piece.first_row,
                           static_cast<GLint>(first_slice + piece.first_slice),
                           static_cast<GLsizei>(extent_.x), piece.rows, piece.slices,
                           pixel_format(), GL_FLOAT, Staging::kFloats * kFloatBytes, nullptr);
    });
  }
}

void Texture::zero() {
  glClearTexImage(name(), 0, pixel_format(), GL_FLOAT, nullptr);
  check("clear a texture");
}

}  // namespace triptych::gl
