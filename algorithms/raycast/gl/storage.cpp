#include "algorithms/raycast/gl/storage.hpp"

#include "algorithms/raycast/rays.hpp"

namespace triptych::raycast {

GlStorage::Form GlStorage::fastest_form(const gl::Device& device, const Options& options) {
  const Extent& size = options.grid.size;
  const auto fits = [&](const Extent& pairs) {
    const std::int64_t floats = size.count() + 2 * pairs.count() + options.scan.detector.count();
    return gl::Texture::may_have_pairs(device, pairs) &&
           floats * kFloatBytes + kMebibyte <= device.memory_left();
  };
  if (suits_mirrored_planes(options) && fits(mirrored_planes_extent(size)))
    return Form::mirrored_planes;
  return fits(size) ? Form::slice_pairs : Form::volume;
}

gl::Defines GlStorage::defines(Form form) {
  if (form == Form::volume) return {};
  return {form == Form::slice_pairs ? "SLICE_PAIRS" : "MIRRORED_PLANES"};
}

GlStorage::GlStorage(gl::Device& device, const Extent& size, const Settings& knobs, Form form)
    : form_(form), volume_(device, gl::Texture::Shape::volume, size, 1, "the volume") {
  if (form == Form::volume) return;
  const Extent extent = form == Form::slice_pairs ? size : mirrored_planes_extent(size);
  pairs_ = {gl::Texture(device, gl::Texture::Shape::layers, extent, 2, "the repacked volume"),
            gl::ComputeProgram(device, "algorithms/raycast/gl/pack_pairs.comp",
                               knobs.extent("block-repack"), defines(form))};
}

void GlStorage::load(std::span<const float> volume, StageClock& clock) {
  clock.upload([&] { volume_.upload(volume); });
  if (!pairs_) return;
  const auto repack = [this, &pairs = *pairs_] {
    volume_.bind_sampler(0);
    pairs.texture.bind_image(0);
    pairs.packer.dispatch(pairs.texture.extent());
    gl::barrier();
  };
  clock.compute([&] { clock.part("repack", repack); });
}

std::string GlStorage::note() const {
  if (form_ == Form::volume) return "3D texture";
  return form_ == Form::slice_pairs ? "slice pairs" : "mirrored planes";
}

Cost GlStorage::cost() const {
  if (form_ == Form::mirrored_planes)
    return {.flops = 4, .bilinear_fetches = 0.5, .repack_bytes = 12};
  if (pairs_) return {.flops = 12, .bilinear_fetches = 1, .repack_bytes = 12};
  return {.flops = 7, .trilinear_fetches = 1};
}

void GlStorage::bind() const {
  (pairs_ ? pairs_->texture : volume_).bind_sampler(0);
}

}  // namespace triptych::raycast
