#include "algorithms/raycast/gl/storage.hpp"

#include "algorithms/raycast/rays.hpp"

namespace triptych::raycast {
namespace {

using Form = GlStorage::Form;

Extent extent_of_pairs(Form form, const Extent& size) {
  if (form == Form::mirrored_planes) return mirrored_planes_extent(size);
  return form == Form::opposed_planes ? planes_extent(size) : size;
}

}  // namespace

Form GlStorage::fastest_form(const gl::Device& device, const Options& options) {
  const Extent& size = options.grid.size;
  const auto fits = [&](Form form, std::int64_t views) {
    const Extent pairs = extent_of_pairs(form, size);
    const Extent images{options.scan.detector.x, options.scan.detector.y, views};
    const std::int64_t floats = size.count() + 2 * pairs.count() + images.count();
    return gl::Texture::may_have_layers(device, pairs, 2) &&
           gl::Texture::may_have_layers(device, images, 1) &&
           floats * kFloatBytes + views * kFanBytes + kMebibyte <= device.memory_left();
  };
  if (suits_mirrored_planes(options) && fits(Form::mirrored_planes, 1))
    return Form::mirrored_planes;
  if (suits_opposed_planes(options) && fits(Form::opposed_planes, std::ssize(options.scan.views)))
    return Form::opposed_planes;
  return fits(Form::slice_pairs, 1) ? Form::slice_pairs : Form::volume;
}

gl::Defines GlStorage::defines(Form form) {
  if (form == Form::volume) return {};
  if (form == Form::slice_pairs) return {"SLICE_PAIRS"};
  return {"PLANES", form == Form::mirrored_planes ? "MIRRORED" : "OPPOSED"};
}

GlStorage::GlStorage(gl::Device& device, const Extent& size, const Settings& knobs, Form form)
    : form_(form), volume_(device, gl::Texture::Shape::volume, size, 1, "the volume") {
  if (form == Form::volume) return;
  const Extent extent = extent_of_pairs(form, size);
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
  if (form_ == Form::slice_pairs) return "slice pairs";
  return form_ == Form::mirrored_planes ? "mirrored planes" : "opposed planes";
}

Cost GlStorage::cost() const {
  if (form_ == Form::mirrored_planes)
    return {.flops = 4, .bilinear_fetches = 0.5, .repack_bytes = 12};
  if (form_ == Form::opposed_planes)
    return {.flops = 4, .bilinear_fetches = 0.5, .repack_bytes = 20};
  if (pairs_) return {.flops = 12, .bilinear_fetches = 1, .repack_bytes = 12};
  return {.flops = 7, .trilinear_fetches = 1};
}

void GlStorage::bind() const {
  (pairs_ ? pairs_->texture : volume_).bind_sampler(0);
}

}  // namespace triptych::raycast
