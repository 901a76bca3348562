#include "algorithms/backproject/gl/back_projector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/error.hpp"

namespace triptych::backproject {
namespace {

gl::Defines lookup_defines(const Setup& setup, const gl::Texture& images) {
  return {fmt::format("VIEWS_PER_PASS {}",
                      std::min<std::int64_t>(setup.views_per_pass(), images.extent().z)),
          fmt::format("NEAREST {}", setup.nearest),
          fmt::format("BY_DISTANCE {}", setup.by_distance),
          fmt::format("IMAGE_SIZE {}, {}", images.extent().x, images.extent().y)};
}

gl::Defines compute_defines(const Setup& setup, const gl::Texture& images,
                            const gl::Texture& volume, std::int64_t run) {
  gl::Defines defines = lookup_defines(setup, images);
  defines.push_back("VOLUME_IMAGE " + volume.image_type());
  defines.push_back(fmt::format("MIRRORED {}", is_mirrored(setup.sharing)));
  defines.push_back(fmt::format("OPPOSED {}", is_opposed(setup.sharing)));
  defines.push_back(fmt::format("RUN {}", run));
  return defines;
}

std::string shader_of(const Setup& setup) {
  if (setup.design == Design::incremental) return "algorithms/backproject/gl/add_to_lines.comp";
  if (setup.in_runs()) return "algorithms/backproject/gl/add_to_runs.comp";
  return "algorithms/backproject/gl/add_to_voxels.comp";
}

// Drivers bound how long one command may run.
std::int64_t max_slices_per_command(const gl::Device& device, const Setup& setup) {
  const std::int64_t fetches = setup.volume.x * setup.volume.y * setup.views_per_pass();
  return std::clamp<std::int64_t>(device.limits().fetches_per_command / fetches, 1, setup.volume.z);
}

std::int64_t run_of(const gl::Device& device, const Setup& setup, const Settings& knobs) {
  if (setup.design == Design::incremental) return max_slices_per_command(device, setup);
  return setup.in_runs() ? knobs.integer(kRunLength.name) : 1;
}

void set_pass(const gl::Program& program, const Lookup& lookup, const Pass& pass) {
  std::vector<Vec3f> matrices;
  for (const ViewMatrix& view : pass.views) {
    matrices.insert(matrices.end(), {view.origin, view.per_x, view.per_y, view.per_z});
  }
  program.set("matrices", matrices);
  program.set("view_count", static_cast<int>(pass.views.size()));
  program.set("first_image", pass.first_image);
  program.set("columns", lookup.columns);
  program.set("rows", lookup.rows);
  program.set("overhang", lookup.overhang);
  program.set("lowest", pass.lowest);
}

}  // namespace

ComputeBackProjector::ComputeBackProjector(const gl::Device& device, const Setup& setup,
                                           const Settings& knobs, const gl::Texture& images,
                                           const gl::Texture& volume)
    : setup_(setup),
      images_(images),
      volume_(volume),
      follows_rays_(setup.in_runs() && ThreadOrder::follows_rays(knobs)),
      slices_(slices_to_visit(static_cast<int>(setup.volume.z), setup.sharing)),
      run_(run_of(device, setup, knobs)),
      slices_per_command_(ceil_div(max_slices_per_command(device, setup), run_) * run_),
      program_(device, shader_of(setup), knobs.extent("block"),
               compute_defines(setup, images, volume, run_)) {}

void ComputeBackProjector::add(std::span<const ViewMatrix> views, Clamp clamp) const {
  images_.bind_sampler(0);
  volume_.bind_image(0);
  for (const Pass& pass : make_passes(setup_, views, clamp)) {
    set_pass(program_, setup_.lookup(), pass);
    const ThreadOrder order = ThreadOrder::of(setup_, pass, follows_rays_);
    const Extent lines = order.threads(setup_);
    program_.set("is_along_y", order.is_along_y ? 1 : 0);
    program_.set("slope", order.slope);
    for (std::int64_t first = 0; first < slices_; first += slices_per_command_) {
      const std::int64_t runs = ceil_div(std::min(slices_per_command_, slices_ - first), run_);
      program_.set("first_slice", static_cast<int>(first));
      program_.dispatch({lines.x, lines.y, runs});
    }
    gl::barrier();
  }
}

FragmentBackProjector::FragmentBackProjector(const gl::Device& /*device*/, const Setup& setup,
                                             const Settings& /*knobs*/, const gl::Texture& images,
                                             const gl::Texture& volume)
    : setup_(setup),
      images_(images),
      volume_(volume),
      program_("algorithms/backproject/gl/add_to_slice.frag", lookup_defines(setup, images)) {}

void FragmentBackProjector::add(std::span<const ViewMatrix> views, Clamp clamp) const {
  if (clamp != Clamp::none) throw unsupported("blending cannot clamp a sum");
  const int rows = static_cast<int>(setup_.volume.y);
  images_.bind_sampler(0);
  for (const Pass& pass : make_passes(setup_, views, clamp)) {
    set_pass(program_, setup_.lookup(), pass);
    for (int slice = 0; slice < setup_.volume.z; ++slice) {
      program_.set("slice", slice);
      program_.draw(volume_, slice, 0, rows, gl::FragmentProgram::Blend::add);
    }
  }
}

}  // namespace triptych::backproject
