// Phase-based registration by the Morphon, in 2D and 3D: Forsberg (2010).
#pragma once

#include "algorithms/engine.hpp"
#include "algorithms/morphon/schedule.hpp"

namespace triptych::morphon {

// Within these limits, 32-bit indices and every device's launch grids suffice.
inline constexpr std::int64_t kMaxPixels = std::int64_t{1} << 27;
inline constexpr std::int64_t kMaxSide = 16384;
inline constexpr int kMaxIterations = 1000;
inline constexpr double kMinSigma = 0.1;
inline constexpr double kMaxSigma = 16;

// In pixels. A rounding of 2⁻²⁴ in a field of up to 2³ pixels is magnified up to 2⁷ times by
// equations that are damped by 1 %, and adds up over 2⁴ steps.
inline constexpr double kTolerance = 0x1p-10;

// Throws `bad_input`.
void require_valid(const Options& options);

class Registrar : public BasicEngine {
 public:
  using Options = morphon::Options;
  static Variants<Registrar> cpu_variants();
  static Variants<Registrar> cuda_variants();
  static Variants<Registrar> gl_variants();

  // Finds d with fixed(x) ≈ moving(x + d(x)), as [z][y][x][dx, dy and in 3D dz] in pixels. Nothing
  // returns to the host on the way.
  void register_pair(ArrayView<const float> fixed, ArrayView<const float> moving,
                     ArrayView<float> field, StageClock& clock);

  // With Options::masked, call this before register_pair(). `masks` is the fixed image's mask and
  // then the moving image's: 1 for pixels to use and 0 for the rest. The images must be finite
  // under the masks too, and should be smooth there.
  void load_masks(ArrayView<const float> masks, StageClock& clock);

  [[nodiscard]] Demands demands() const;

 protected:
  Registrar(const Options& options, Style style);

  [[nodiscard]] int dimensions() const { return options_.dimensions(); }
  [[nodiscard]] Method method() const { return options_.method; }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }

  // `start(store)` is the store's address in the device's memory.
  [[nodiscard]] static Frame frame_of(const Step& step, const std::function<float*(Store)>& start);

  // Runs every step. Unfused steps are timed by stage.
  virtual void run_all(StageClock& clock);

 private:
  virtual void upload(Store store, ArrayView<const float> values) = 0;
  virtual void run(std::size_t step) = 0;
  virtual void download(Store store, ArrayView<float> values) = 0;

  Options options_;
  Style style_;
  Schedule schedule_;
};

Algorithm algorithm();

}  // namespace triptych::morphon
