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

class Reconstructor : public BasicEngine {
 public:
  using Engine = Reconstructor;
  using Options = grappa::Options;
  static Variants<Reconstructor> cpu_variants();
  static Variants<Reconstructor> cuda_variants();
  static Variants<Reconstructor> gl_variants();

  // K-space is [coil][ky][kx][re, im], and the image [y][x].
  struct Data {
    std::span<const float> kspace;
    std::span<const float> calibration;  // if the options have one
    std::span<float> filled;
    std::span<float> image;
  };

  // One slice.
  void reconstruct(const Sampling& sampling, const Data& data, StageClock& clock);

 protected:
  explicit Reconstructor(const Options& options);

  [[nodiscard]] const Options& options() const { return options_; }
  // kx, ky and coils.
  [[nodiscard]] Vec3<int> sides() const;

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
