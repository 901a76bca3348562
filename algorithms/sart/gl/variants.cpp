// SART under OpenGL. `plain` copies the volume after each update, as the publication had to.
#include <fmt/core.h>

#include <numeric>
#include <optional>

#include "algorithms/backproject/gl/back_projector.hpp"
#include "algorithms/raycast/gl/scene.hpp"
#include "algorithms/sart/gpu.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/filler.hpp"

namespace triptych::sart {
namespace {

using backproject::Design;
using Shape = gl::Texture::Shape;

class GlReconstructor final : public Reconstructor {
 public:
  using DeviceType = gl::Device;

  GlReconstructor(gl::Device& device, const Options& given, const Settings& knobs, Design design)
      : Reconstructor(given, design),
        detector_(given.scan.detector),
        ray_block_(knobs.extent("block-project")),
        lanes_(lanes_per_ray(design, given, ray_block_.x)),
        band_(ceil_div(raycast::rows_per_command(device, given.rays()),
                       options().subset * ray_block_.y) *
              ray_block_.y),
        correct_(device, "algorithms/sart/gl/correct_rays.comp", ray_block_,
                 {fmt::format("LANES {}", lanes_)}),
        volume_(device, Shape::volume, given.grid.size, 1, "the volume"),
        filler_(device, volume_),
        corrections_(device, Shape::layers, {detector_.x, detector_.y, options().subset}, 1,
                     "a subset's corrections"),
        back_projector_(device, setup(), knobs, corrections_, volume_),
        fans_(device, std::ssize(given.scan.views), "the views' geometry"),
        squares_(device, Shape::layers, corrections_.extent(), 1, "the residuals") {
    if (raycast::max_samples_per_ray(given.rays()) > raycast::kSamplesPerPass * lanes_) {
      throw unsupported(
          fmt::format("a ray would exceed the limit of {} samples; use a longer `step`",
                      raycast::kSamplesPerPass * lanes_));
    }
    if (design != Design::batched)
      copy_.emplace(device, Shape::volume, given.grid.size, 1, "the volume's copy");
    device.reserve(given.scan.ray_count() * kFloatBytes, "the scan").reset();  // Fails early.
    for (std::int64_t left = std::ssize(given.scan.views); left > 0; left -= options().subset) {
      const Extent views{detector_.x, detector_.y, std::min(left, options().subset)};
      measured_.emplace_back(device, Shape::layers, views, 1, "a subset's views");
    }
    fans_.upload(raycast::make_fans<float>(given.grid, options().scan.views));
    raycast::set_scene(correct_, raycast::make_scene<float>(given.rays()));
    correct_.set("pass_end", raycast::kSamplesPerPass);
    correct_.set("min_length_mm", static_cast<float>(given.min_length_mm()));
  }

 private:
  [[nodiscard]] raycast::Cost cost() const override {
    return {.flops = 7, .trilinear_fetches = 1, .repack_bytes = copy_ ? 8.0 : 0.0};
  }

  void store(std::int64_t place, ArrayView<const float> view) override {
    measured_[place / options().subset].upload(view, place % options().subset);
  }

  void zero() override {
    filler_.zero(volume_);
    squares_.zero();
  }

  void project(const Subset& subset) override {
    (copy_ ? *copy_ : volume_).bind_sampler(0);
    corrections_.bind_image(0);
    measured_[subset.first / options().subset].bind_image(1);
    squares_.bind_image(2);
    fans_.bind(0);
    correct_.set("correction_scale", static_cast<float>(subset.scale));
    correct_.set("first_view", static_cast<int>(subset.first));
    for (std::int64_t row = 0; row < detector_.y; row += band_) {
      const std::int64_t blocks = ceil_div(std::min(band_, detector_.y - row), ray_block_.y);
      correct_.set("first_row", static_cast<int>(row));
      correct_.dispatch({detector_.x * lanes_, subset.count * ray_block_.y, blocks});
    }
    gl::barrier();
  }

  void back_project(std::span<const backproject::ViewMatrix> views,
                    backproject::Clamp clamp) override {
    back_projector_.add(views, clamp);
  }

  void update_texture() override {
    if (copy_) filler_.copy(volume_, *copy_);
  }

  double take_sum_of_squares() override {
    std::vector<float> squares(squares_.extent().count());
    squares_.download(squares);
    squares_.zero();
    return std::accumulate(squares.begin(), squares.end(), 0.0);
  }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    clock.download([&] { volume_.download(out, first_slice); });
  }

  Extent detector_;
  Extent ray_block_;
  int lanes_;
  std::int64_t band_;  // the rows of one command
  gl::ComputeProgram correct_;
  gl::Texture volume_;
  gl::Filler filler_;
  std::optional<gl::Texture> copy_;
  gl::Texture corrections_;
  backproject::ComputeBackProjector back_projector_;
  gl::Buffer<raycast::RayFan<float>> fans_;
  gl::Texture squares_;
  std::vector<gl::Texture> measured_;  // for each subset
};

}  // namespace

Variants<Reconstructor> Reconstructor::gl_variants() {
  const std::vector<Knob> knobs = plain_knobs();
  return {
      make_variant<GlReconstructor, Design::incremental>(
          {"plain", "Compute shaders and a 3D texture, refreshed in one copy", knobs,
           kTextureTolerance}),
      make_variant<GlReconstructor, Design::batched>(
          {"tuned",
           "The texture updated in place, 8 or 32 invocations per ray, one pass per subset",
           tuned_knobs({{"block", "16x16"}}), kTextureTolerance}),
  };
}

}  // namespace triptych::sart
