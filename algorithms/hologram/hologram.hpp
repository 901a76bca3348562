// Phase holograms for optical tweezers, by SR and GSW: Bianchi and Di Leonardo (2009).
#pragma once

#include "algorithms/engine.hpp"
#include "algorithms/hologram/drives.hpp"

namespace triptych::gl {
class Texture;
}

namespace triptych::hologram {

inline constexpr const char* kIterateStage = "iterate";

// Software OpenGL cuts longer loops short, and a CUDA grid's height is limited to twice this.
inline constexpr std::int64_t kMaxTraps = 32768;

// Δ runs to 2⁹ turns and more, where each of its four roundings to float32 is 2π · 2⁻¹⁵ radians.
inline constexpr double kTolerance = 0x1p-9;
// A product's two float16 operands are off by 2⁻¹¹ each, and five iterations take eleven products.
inline constexpr double kHalfTolerance = 22 * 0x1p-11;

struct Options {
  Optics optics;
  std::int64_t most_traps = 1;
};

class Solver : public BasicEngine {
 public:
  using Options = hologram::Options;
  static Variants<Solver> cpu_variants();
  static Variants<Solver> cuda_variants();
  static Variants<Solver> gl_variants();

  // Makes a hologram on the device, with no intermediate copy to the host. `start` is from
  // random_drives() or carry_over().
  void solve(const Traps& traps, std::span<const Phasor> start, const Recipe& recipe,
             StageClock& clock);

  // The last hologram's drives, and its phases as [row][column] from 0 to 2π.
  Drives drives(StageClock& clock);
  void read(ArrayView<float> phases, StageClock& clock);

  // Puts the last hologram's phases into a texture of one layer in the current OpenGL context,
  // which must outlive the solver. Returns whether they stayed on the device.
  bool show(gl::Texture& screen);
  void show_through_host(gl::Texture& screen);

  // The memory traffic and arithmetic of one iteration.
  [[nodiscard]] virtual Amounts demands(std::int64_t traps) const;

 protected:
  // Only the last pass must store phases, and only that pass adds the correction.
  enum class Pass : std::uint8_t { inner, last };

  explicit Solver(const Options& options);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] Raster raster() const;
  [[nodiscard]] int count() const { return count_; }

  // One GSW iteration: back_propagate(), propagate() and reweigh().
  virtual void iterate(Reweighing reweighing);

 private:
  virtual void upload(std::span<const Wave> waves, std::span<const Phasor> drives) = 0;
  // Precomputes whatever depends only on the waves.
  virtual void prepare() {}
  // From the drives to the modulator.
  virtual void back_propagate(Pass pass) = 0;
  // From the modulator to each trap's field, in any unit.
  virtual void propagate() = 0;
  // From the fields to the drives.
  virtual void reweigh(Reweighing reweighing) = 0;

  virtual void download_drives(std::span<Phasor> drives) = 0;
  virtual void download_phases(ArrayView<float> phases) = 0;
  virtual bool copy_on_device(gl::Texture& /*screen*/) { return false; }

  void require_hologram() const;
  void require_pixels(std::int64_t count, const std::string& what) const;

  Options options_;
  int count_ = 0;
  std::vector<float> phases_in_transit_;
};

Algorithm algorithm();

}  // namespace triptych::hologram
