// The simultaneous algebraic reconstruction technique, with ordered subsets, on any trajectory.
//
//   auto sart = make_engine<sart::Reconstructor>(*device, "tuned", options);
//   StageClock clock(*device);
//   sart->load(scan, clock);
//   for (int i = 0; i < 20; ++i) sart->iterate(clock);
//   sart->read(0, volume, clock);
#pragma once

#include <span>
#include <vector>

#include "algorithms/backproject/backproject.hpp"
#include "algorithms/engine.hpp"
#include "algorithms/raycast/problem/check.hpp"
#include "algorithms/sart/options.hpp"
#include "backends/support/strips.hpp"

namespace triptych::sart {

inline constexpr const char* kProjectStage = "project";
inline constexpr const char* kUpdateStage = "texture-update";

// Those of the ray caster's three axes, and of the back-projector's two. Later updates correct the
// errors of earlier ones, so these do not add up.
inline constexpr double kFloatTolerance = raycast::kFloatTolerance + 2 * 0x1p-12;
inline constexpr double kTextureTolerance = raycast::kTextureTolerance + 2 * 0x1p-9;

// The loop over subsets, around the steps that each backend supplies. The volume and the scan stay
// on the device.
class Reconstructor : public BasicEngine {
 public:
  using Options = sart::Options;

  static Variants<Reconstructor> cpu_variants();
  static Variants<Reconstructor> cuda_variants();
  static Variants<Reconstructor> gl_variants();

  // Takes line integrals [view][v][u], which must outlive the iterating, and starts from zeros.
  void load(ArrayView<const float> scan, StageClock& clock);
  // The same for views that lie apart, such as some rows of a larger scan.
  void load_views(const Strips& views, StageClock& clock);
  // Takes every view once. Returns the root mean square of the rays' residuals as it met them.
  double iterate(StageClock& clock) { return iterate_in_parts(1, clock).front(); }
  // The same, with a residual for each of so many equal parts of the subsets. There must be enough.
  std::vector<double> iterate_in_parts(std::int64_t parts, StageClock& clock);
  // Fills `out` with as many whole slices as it holds, from `first_slice` on, in 1/mm.
  void read(std::int64_t first_slice, ArrayView<float> out, StageClock& clock);

  // Of one iteration.
  [[nodiscard]] Demands demands() const;

 protected:
  // By their places in the order.
  struct Subset {
    std::int64_t first;
    std::int64_t count;
    double scale;  // the relaxation, over the count
  };

  Reconstructor(const Options& options, backproject::Design design);

  // With the views in the order in which they are taken, and a subset of no more than all.
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const backproject::Setup& setup() const { return setup_; }

 private:
  virtual void store(std::int64_t place, ArrayView<const float> view) = 0;
  virtual void zero() = 0;
  // Makes an image of each view's scaled residual_per_mm(), and adds up the residuals' squares.
  virtual void project(const Subset& subset) = 0;
  virtual void back_project(std::span<const backproject::ViewMatrix> views,
                            backproject::Clamp clamp) = 0;
  // Where the ray caster reads a copy of the volume.
  virtual void update_texture() {}
  // Since the last call.
  virtual double take_sum_of_squares() = 0;
  virtual void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) = 0;

  [[nodiscard]] virtual raycast::Cost cost() const = 0;

  double take_views(std::int64_t first, std::int64_t end, StageClock& clock);
  void update(const Subset& subset, StageClock& clock);

  std::vector<std::int64_t> order_;
  Options options_;
  backproject::Setup setup_;
  std::vector<backproject::ViewMatrix> matrices_;
  bool loaded_ = false;
};

Algorithm algorithm();

}  // namespace triptych::sart
