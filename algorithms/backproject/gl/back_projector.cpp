#include "algorithms/backproject/gl/back_projector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/error.hpp"

namespace triptych::backproject {
namespace {

bool is_mirrored(const gl::Texture& images) {
  return images.channels() == 2;
}

gl::Defines lookup_defines(const Setup& setup, const gl::Texture& images) {
  return {fmt::format("VIEWS_PER_PASS {}", setup.views_per_pass()),
          fmt::format("NEAREST {}", setup.nearest),
          fmt::format("BY_DISTANCE {}", setup.by_distance),
          fmt::format("IMAGE_SIZE {}, {}", images.extent().x, images.extent().y)};
}

gl::Defines compute_defines(const Setup& setup, const gl::Texture& images,
                            const gl::Texture& volume, std::int64_t run) {
  gl::Defines defines = lookup_defines(setup, images);
  defines.push_back("VOLUME_IMAGE " + volume.image_type());
  defines.push_back(fmt::format("MIRRORED {}", is_mirrored(images)));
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

std::int64_t run_of(const gl::Device& device, const Setup& setup, const gl::Texture& images) {
  if (setup.design == Design::incremental) return max_slices_per_command(device, setup);
  if (!setup.in_runs()) return 1;
  return is_mirrored(images) ? kRunLength / 2 : kRunLength;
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
      slices_(is_mirrored(images) ? ceil_div(setup.volume.z, 2) : setup.volume.z),
      run_(run_of(device, setup, images)),
      slices_per_command_(ceil_div(max_slices_per_command(device, setup), run_) * run_),
      program_(device, shader_of(setup), knobs.extent("block"),
               compute_defines(setup, images, volume, run_)) {}

void ComputeBackProjector::add(std::span<const ViewMatrix> views, Clamp clamp) const {
  images_.bind_sampler(0);
  volume_.bind_image(0);
  for (const Pass& pass : make_passes(setup_, views, clamp)) {
    set_pass(program_, setup_.lookup(), pass);
    for (std::int64_t first = 0; first < slices_; first += slices_per_command_) {
      const std::int64_t runs = ceil_div(std::min(slices_per_command_, slices_ - first), run_);
      program_.set("first_slice", static_cast<int>(first));
      program_.dispatch({setup_.volume.x, setup_.volume.y, runs});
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
