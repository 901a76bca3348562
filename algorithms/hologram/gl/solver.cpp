#include "algorithms/hologram/gl/solver.hpp"

#include <fmt/core.h>

namespace triptych::hologram {
namespace {

// How many items of `terms_each` terms fit one command. A term costs about one texture fetch.
int items_per_command(const gl::Device& device, std::int64_t terms_each, std::int64_t most,
                      std::int64_t group) {
  const std::int64_t count =
      std::clamp<std::int64_t>(device.limits().fetches_per_command / terms_each, 1, most);
  return static_cast<int>(group * ceil_div(count, group));
}

}  // namespace

GlSolver::GlSolver(gl::Device& device, const Options& options)
    : Solver(options),
      device_(device),
      waves_(device, options.most_traps, "the traps"),
      drives_(device, options.most_traps, "the traps"),
      fields_(device, options.most_traps, "the traps"),
      beam_(upload_image(options.optics.beam.get(), "the beam")),
      correction_(upload_image(options.optics.correction.get(), "the correction")),
      phases_(device, gl::Texture::Shape::layers, options.optics.slm, 1, "the hologram"),
      add_all_(compile("add_terms.comp", kSmallBlock, {"FROM_PIXELS false"})),
      reweigh_(compile("reweigh.comp", {256})) {
  device.staging();  // Set up now, so that the first download does not pay for it.
}

gl::Defines GlSolver::defines(gl::Defines more) const {
  const Optics& optics = options().optics;
  more.insert(more.end(),
              {fmt::format("COLUMNS {}", optics.slm.x), fmt::format("ROWS {}", optics.slm.y),
               fmt::format("HAS_BEAM {}", optics.beam != nullptr),
               fmt::format("HAS_CORRECTION {}", optics.correction != nullptr)});
  return more;
}

gl::ComputeProgram GlSolver::compile(const std::string& shader, const Extent& block,
                                     const gl::Defines& more) const {
  return {device_, "algorithms/hologram/gl/" + shader, block, defines(more)};
}

gl::Buffer<Phasor> GlSolver::allocate_sums(std::int64_t per_trap) const {
  return gl::bindable<Phasor>(device_, per_trap * options().most_traps, "the partial sums");
}

void GlSolver::set_up(const gl::Program& program, Pass pass) const {
  waves_.bind(0);
  drives_.bind(1);
  beam_.bind(2);
  correction_.bind(3);
  phases_.bind_image(0);
  program.set("count", count());
  program.set("is_last", static_cast<int>(pass == Pass::last));
}

int GlSolver::rows_per_command(std::int64_t group) const {
  return items_per_command(device_, options().optics.slm.x * count(), raster().rows, group);
}

int GlSolver::traps_per_command(std::int64_t group) const {
  return items_per_command(device_, options().optics.slm.count(), count(), group);
}

void GlSolver::add_all(const gl::Buffer<Phasor>& terms, int per_trap) const {
  set_up(add_all_);
  terms.bind(kTermsBinding);
  fields_.bind(kSumsBinding);
  add_all_.set("term_count", per_trap);
  add_all_.set("share", per_trap);
  add_all_.dispatch({kSmallBlock.x, count()}, gl::Submit::with_later_work);
  gl::barrier();
}

void GlSolver::upload(std::span<const Wave> waves, std::span<const Phasor> drives) {
  waves_.upload(waves);
  drives_.upload(drives);
}

void GlSolver::reweigh(Reweighing reweighing) {
  set_up(reweigh_);
  fields_.bind(kTermsBinding);
  reweigh_.set("damped", static_cast<int>(reweighing.damped));
  reweigh_.set("keeps_phases", static_cast<int>(reweighing.keeps_phases));
  reweigh_.dispatch({}, gl::Submit::with_later_work);
  gl::barrier();
}

bool GlSolver::copy_on_device(gl::Texture& screen) {
  if (!filler_) filler_.emplace(device_, phases_);
  filler_->copy(phases_, screen);
  return true;
}

// A shader needs a buffer to be bound, even one that it never reads.
gl::Buffer<float> GlSolver::upload_image(const Array* image, const std::string& what) const {
  const std::int64_t count = image != nullptr ? image->layout().count() : 1;
  gl::Buffer<float> buffer = gl::bindable<float>(device_, count, what);
  if (image != nullptr) buffer.upload(image->values());
  return buffer;
}

}  // namespace triptych::hologram
