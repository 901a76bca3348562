#include "algorithms/raycast/gl/storage.hpp"

namespace triptych::raycast {

bool GlStorage::slice_pairs_fit(const gl::Device& device, const Options& options) {
  const std::int64_t floats = 3 * options.grid.size.count() + options.scan.detector.count();
  return gl::Texture::may_have_pairs(device, options.grid.size) &&
         floats * kFloatBytes + kMebibyte <= device.memory_left();
}

gl::Defines GlStorage::defines(Form form) {
  return form == Form::slice_pairs ? gl::Defines{"SLICE_PAIRS"} : gl::Defines{};
}

GlStorage::GlStorage(gl::Device& device, const Extent& size, const Settings& knobs, Form form)
    : volume_(device, gl::Texture::Shape::volume, size, 1, "the volume") {
  if (form != Form::slice_pairs) return;
  pairs_ = {gl::Texture(device, gl::Texture::Shape::layers, size, 2, "the repacked volume"),
            gl::ComputeProgram(device, "algorithms/raycast/gl/pack_pairs.comp",
                               knobs.extent("block-repack"))};
}

void GlStorage::load(std::span<const float> volume, StageClock& clock) {
  clock.upload([&] { volume_.upload(volume); });
  if (!pairs_) return;
  const auto repack = [this, &pairs = *pairs_] {
    volume_.bind_sampler(0);
    pairs.texture.bind_image(0);
    pairs.packer.dispatch(volume_.extent());
    gl::barrier();
  };
  clock.compute([&] { clock.part("repack", repack); });
}

Cost GlStorage::cost() const {
  if (pairs_) return {.flops = 12, .bilinear_fetches = 1, .repack_bytes = 12};
  return {.flops = 7, .trilinear_fetches = 1};
}

void GlStorage::bind() const {
  (pairs_ ? pairs_->texture : volume_).bind_sampler(0);
}

}  // namespace triptych::raycast
