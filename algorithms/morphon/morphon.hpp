// Phase-based registration by the Morphon, in 2D and 3D: Forsberg (2010).
#pragma once

#include "algorithms/engine.hpp"
#include "algorithms/morphon/schedule.hpp"

namespace triptych::morphon {

// Within these, 32-bit indices and every device's grids hold.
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

  // For Options::masked, before that: the fixed image's mask and then the moving one's, with 1 for
  // each pixel to heed and 0 for the rest. The images must be finite, and best smooth, there too.
  void load_masks(ArrayView<const float> masks, StageClock& clock);

  [[nodiscard]] Demands demands() const;

 protected:
  Registrar(const Options& options, Style style);

  [[nodiscard]] int dimensions() const { return options_.dimensions(); }
  [[nodiscard]] Method method() const { return options_.method; }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }

  // `start(store)` is where that begins in the device's memory.
  [[nodiscard]] static Frame frame_of(const Step& step, const std::function<float*(Store)>& start);

  // The steps that are apart are timed by their stages.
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
