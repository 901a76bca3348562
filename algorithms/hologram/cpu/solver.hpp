// What the solvers on the CPU have in common.
#pragma once

#include "algorithms/hologram/hologram.hpp"
#include "backends/cpu/buffer.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::hologram {

inline Phasor phasor_of(float turns) {
  const float radians = kTurn * (turns - std::rint(turns));
  return {std::cos(radians), std::sin(radians)};
}

class CpuSolver : public Solver {
 public:
  using DeviceType = cpu::Device;

 protected:
  CpuSolver(cpu::Device& device, const Options& options, const Settings& knobs);

  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] const Wave& wave(int trap) const { return waves_[trap]; }
  [[nodiscard]] Phasor drive(int trap) const { return drives_[trap]; }

  [[nodiscard]] float phase(int pixel) const { return phases_[pixel]; }
  void set_phase(int pixel, float turns, Pass pass) {
    const float correction = pass == Pass::last ? options().optics.correction_at(pixel) : 0;
    phases_[pixel] = wrapped_radians(turns + correction / kTurn);
  }

  // propagate() leaves each row's share of each trap's field here.
  Phasor& share(int row, int trap) {
    return shares_[static_cast<std::int64_t>(row) * count() + trap];
  }

 private:
  void upload(std::span<const Wave> waves, std::span<const Phasor> drives) final;
  void reweigh(Reweighing reweighing) final;
  void download_drives(std::span<Phasor> drives) final;
  void download_phases(ArrayView<float> phases) final;

  int threads_;
  std::vector<Wave> waves_;
  Drives drives_;
  cpu::Vector<float> phases_;
  cpu::Vector<Phasor> shares_;
};

EngineVariant<Solver> cpu_tuned();

}  // namespace triptych::hologram
