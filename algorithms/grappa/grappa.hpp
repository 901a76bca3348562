// Parallel MRI by GRAPPA, which Keck (2009) names among its systems.
#pragma once

#include "algorithms/engine.hpp"
#include "algorithms/grappa/kernels.hpp"
#include "algorithms/grappa/options.hpp"

namespace triptych::grappa {

// As a share of what the sum's terms can add up to. A rounding of 2⁻²⁴ adds up over as many as 2¹³
// sources, as a random walk does.
inline constexpr double kTolerance = 0x1p-18;

namespace stages {
inline constexpr const char* kCalibrate = "calibrate";
inline constexpr const char* kApply = "apply";
inline constexpr const char* kImage = "image";
}  // namespace stages

// The sides of k-space, as the kernels take them: kx, ky and coils.
inline Vec3<int> sides_of(const Extent& size) {
  return Vec3<std::int64_t>{size.x, size.y, size.z}.as<int>();
}

class Reconstructor : public BasicEngine {
 public:
  using Options = grappa::Options;
  static Variants<Reconstructor> cpu_variants();
  static Variants<Reconstructor> cuda_variants();
  static Variants<Reconstructor> gl_variants();

  // K-space is [coil][ky][kx][re, im], and the image [y][x].
  struct Data {
    ArrayView<const float> kspace;
    ArrayView<const float> calibration;  // if the options have one
    ArrayView<float> filled;
    ArrayView<float> image;
  };

  // Reconstructs one slice.
  void reconstruct(const Sampling& sampling, const Data& data, StageClock& clock);

 protected:
  explicit Reconstructor(const Options& options);

  [[nodiscard]] const Options& options() const { return options_; }

 private:
  virtual void upload(const Data& data, std::span<const Range> kept) = 0;
  virtual void calibrate(const Plan& plan) = 0;
  virtual void apply(const Plan& plan) = 0;
  virtual void make_image() = 0;
  virtual void download(const Data& data) = 0;

  Options options_;
};

Algorithm algorithm();

}  // namespace triptych::grappa
