// A float32 texture with linear filtering and clamped edges, which shaders can also write.
#pragma once

#include <span>
#include <string>

#include "backends/gl/device.hpp"
#include "backends/gl/objects.hpp"

namespace triptych::gl {

class Texture {
 public:
  enum class Shape : std::uint8_t { image, volume, layers };

  // One or two channels. Every texel starts as NaN, so one that no shader writes fails its check.
  Texture(Device& device, Shape shape, const Extent& extent, int channels, const std::string& what);

  // Whether the driver accepts such a layered texture, memory permitting.
  static bool may_have_layers(const Device& device, const Extent& extent, int channels);

  [[nodiscard]] GLuint name() const { return name_.get(); }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  // The GLSL type of this texture as an image.
  [[nodiscard]] std::string image_type() const {
    if (shape_ == Shape::image) return "image2D";
    return shape_ == Shape::volume ? "image3D" : "image2DArray";
  }
  [[nodiscard]] int channels() const { return channels_; }

  void bind_sampler(GLuint unit) const;
  void bind_image(GLuint unit) const;

  // Both move as many whole slices or layers as `host` holds.
  void upload(std::span<const float> host, std::int64_t first_slice = 0);
  void download(std::span<float> host, std::int64_t first_slice = 0) const;

  void zero();

 private:
  [[nodiscard]] GLenum target() const {
    if (shape_ == Shape::image) return GL_TEXTURE_2D;
    return shape_ == Shape::volume ? GL_TEXTURE_3D : GL_TEXTURE_2D_ARRAY;
  }
  static GLenum storage_format(int channels) { return channels == 1 ? GL_R32F : GL_RG32F; }
  [[nodiscard]] GLenum pixel_format() const { return channels_ == 1 ? GL_RED : GL_RG; }

  Staging* staging_;
  Shape shape_;
  Extent extent_;
  int channels_;
  Device::Reservation reservation_;
  TextureName name_;
};

}  // namespace triptych::gl
