// SART under OpenMP. The ray caster reads the back-projector's own volume, so there is no copy to
// update.
#include <utility>

#include "algorithms/backproject/cpu/back_projector.hpp"
#include "algorithms/raycast/cpu/plain_volume.hpp"
#include "algorithms/raycast/cpu/simd.hpp"
#include "algorithms/raycast/rays.hpp"
#include "algorithms/sart/sart.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::sart {
namespace {

using backproject::Design;
using March = raycast::March<double>;

class CpuReconstructor final : public Reconstructor {
 public:
  using DeviceType = cpu::Device;

  CpuReconstructor(cpu::Device& device, const Options& given, const Settings& knobs, Design design)
      : Reconstructor(given, design),
        threads_(static_cast<int>(knobs.integer("threads"))),
        in_vectors_(design == Design::batched && given.grid.size.count() < std::int64_t{1} << 31),
        scene_(raycast::make_scene<double>(given.rays())),
        fans_(raycast::make_fans<double>(given.grid, options().scan.views)),
        views_(fans_.size()),
        back_projector_(device, setup(), options().subset, knobs, "correcting one `subset`") {}

 private:
  [[nodiscard]] raycast::Cost cost() const override { return raycast::PlainVolume::kCost; }

  void store(std::int64_t place, ArrayView<const float> view) override { views_[place] = view; }
  [[nodiscard]] bool copies_views() const override { return false; }
  void zero() override { back_projector_.volume().zero(); }

  // Down each column of pixels in turn, since those rays meet the same lines along z.
  void project(const Subset& subset) override {
    double squares = 0;
#pragma omp parallel for collapse(2) schedule(dynamic, 4) reduction(+ : squares) \
    num_threads(threads_)
    for (std::int64_t view = 0; view < subset.count; ++view) {
      for (int column = 0; column < scene_.columns; ++column) {
        const std::span<float> image = back_projector_.image(view);
        for (int row = 0; row < scene_.rows; ++row) {
          const March march = plan_march(scene_, fans_[subset.first + view], column, row);
          const double measured = views_[subset.first + view][row * scene_.columns + column];
          const double residual = measured - integrate(march);
          const double per_mm =
              residual_per_mm(residual, march.length_mm(), options().min_length_mm());
          image[column * scene_.rows + row] = static_cast<float>(subset.scale * per_mm);
          squares += residual * residual;
        }
      }
    }
    squares_ += squares;
  }

  double integrate(March march) {
    if (march.misses()) return 0;
    const backproject::LineVolume& volume = back_projector_.volume();
    for (Vec3d* point : {&march.first, &march.stride, &march.last})
      *point = volume.to_stored(*point);
    if (in_vectors_) {
      return raycast::simd_integrate_in_place(volume.values().data(), volume.stored_size(), march);
    }
    return raycast::PlainVolume(volume.values(), volume.stored_size()).integrate(march);
  }

  void back_project(std::span<const backproject::ViewMatrix> views,
                    backproject::Clamp clamp) override {
    back_projector_.add(views, clamp);
  }

  double take_sum_of_squares() override { return std::exchange(squares_, 0); }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    clock.compute([&] { back_projector_.volume().read(first_slice, out); });
  }

  int threads_;
  bool in_vectors_;
  raycast::Scene<double> scene_;
  std::vector<raycast::RayFan<double>> fans_;
  std::vector<std::span<const float>> views_;
  backproject::CpuBackProjector back_projector_;
  double squares_ = 0;
};

}  // namespace

Variants<Reconstructor> Reconstructor::cpu_variants() {
  const std::vector<Knob> knobs = backproject::CpuBackProjector::knobs();
  return {
      make_variant<CpuReconstructor, Design::incremental>(
          {"plain", "One sample and one voxel at a time, in scalar code", knobs, kFloatTolerance}),
      make_variant<CpuReconstructor, Design::batched>(
          {"tuned", "Vectors of samples and of voxels, and one pass for a subset", knobs,
           kFloatTolerance}),
  };
}

}  // namespace triptych::sart
