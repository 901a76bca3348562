// What the solvers under OpenGL have in common.
#pragma once

#include <optional>

#include "algorithms/hologram/hologram.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/filler.hpp"

namespace triptych::hologram {

class GlSolver : public Solver {
 public:
  using DeviceType = gl::Device;

 protected:
  // Buffer bindings of the shaders, after those in kernel_args.glsl.
  static constexpr GLuint kTermsBinding = 4;
  static constexpr GLuint kSumsBinding = 5;
  static constexpr GLuint kWavefrontBinding = 6;

  GlSolver(gl::Device& device, const Options& options);

  // The defines that kernel_args.glsl needs, plus `more`.
  [[nodiscard]] gl::Defines defines(gl::Defines more = {}) const;
  [[nodiscard]] gl::ComputeProgram compile(const std::string& shader, const Extent& block,
                                           const gl::Defines& more = {}) const;
  // A buffer of partial sums for each trap. Throws `unsupported` if it is too large to bind.
  [[nodiscard]] gl::Buffer<Phasor> allocate_sums(std::int64_t per_trap) const;
  // Binds the buffers of kernel_args.glsl and the phase image, and sets the uniforms.
  void set_up(const gl::Program& program, Pass pass = Pass::inner) const;

  // Drivers limit how long one command may run. Both counts are multiples of `group`.
  [[nodiscard]] int rows_per_command(std::int64_t group = 1) const;
  [[nodiscard]] int traps_per_command(std::int64_t group = 1) const;

  [[nodiscard]] const gl::Texture& phases() const { return phases_; }
  // Adds up the terms, which are [trap][per_trap], into the traps' fields.
  void add_all(const gl::Buffer<Phasor>& terms, int per_trap) const;

 private:
  static constexpr Extent kSmallBlock{64};

  void upload(std::span<const Wave> waves, std::span<const Phasor> drives) final;
  void reweigh(Reweighing reweighing) final;
  void download_drives(std::span<Phasor> drives) final { drives_.download(drives); }
  void download_phases(ArrayView<float> phases) final { phases_.download(phases); }
  bool copy_on_device(gl::Texture& screen) final;

  [[nodiscard]] gl::Buffer<float> upload_image(const Array* image, const std::string& what) const;

  gl::Device& device_;
  gl::Buffer<Wave> waves_;
  gl::Buffer<Phasor> drives_;
  gl::Buffer<Phasor> fields_;
  gl::Buffer<float> beam_;
  gl::Buffer<float> correction_;
  gl::Texture phases_;
  gl::ComputeProgram add_all_;
  gl::ComputeProgram reweigh_;
  std::optional<gl::Filler> filler_;
};

}  // namespace triptych::hologram
