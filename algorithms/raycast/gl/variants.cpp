// The ray casters under OpenGL. Drivers bound how long one invocation and one command may run, so
// long rays are cut into passes, and images into bands of rows.
#include <algorithm>

#include "algorithms/raycast/gl/scene.hpp"
#include "algorithms/raycast/gl/storage.hpp"
#include "algorithms/raycast/problem/check.hpp"
#include "backends/gl/buffer.hpp"

namespace triptych::raycast {
namespace {

using Form = GlStorage::Form;

// The layers of a texture that a batch of views is cast into.
struct Images {
  const gl::Texture& texture;
  int first;
  int count;
};

// Casts one pass over a batch of views with a compute shader.
class ComputeCaster {
 public:
  ComputeCaster(const gl::Device& device, const Options& options, const Settings& knobs, Form form)
      : block_(knobs.extent("block")),
        rows_(ceil_div(options.scan.detector.y, form == Form::mirrored_planes ? 2 : 1)),
        group_rows_per_command_(ceil_div(rows_per_command(device, options), block_.y)),
        program_(device, "algorithms/raycast/gl/cast.comp", block_, GlStorage::defines(form)) {}

  [[nodiscard]] const gl::Program& program() const { return program_; }
  [[nodiscard]] std::int64_t max_views() const { return group_rows_per_command_; }

  void cast(const Images& images, bool /*first_pass*/) const {
    const std::int64_t group_rows = ceil_div(rows_, block_.y);
    const std::int64_t band = group_rows_per_command_ / images.count;
    images.texture.bind_image(0);
    program_.set("first_image", images.first);
    for (std::int64_t first = 0; first < group_rows; first += band) {
      program_.set("first_row", static_cast<int>(first * block_.y));
      program_.dispatch(
          {images.texture.extent().x, images.count * block_.y, std::min(band, group_rows - first)});
    }
  }

 private:
  Extent block_;
  std::int64_t rows_;  // to cast
  std::int64_t group_rows_per_command_;
  gl::ComputeProgram program_;
};

// Casts one pass with a fragment shader, as the publication did: the driver shares out the pixels.
class FragmentCaster {
 public:
  FragmentCaster(const gl::Device& device, const Options& options, const Settings& /*knobs*/,
                 Form form)
      : band_(
            static_cast<int>(std::min(rows_per_command(device, options), options.scan.detector.y))),
        max_views_(std::clamp<std::int64_t>(rows_per_command(device, options) / band_, 1,
                                            device.limits().texture_layers.z)),
        program_("algorithms/raycast/gl/cast.frag", GlStorage::defines(form)) {}

  [[nodiscard]] const gl::Program& program() const { return program_; }
  // Limited to what one command may cast, since a long queue can also make a driver reset the GPU.
  [[nodiscard]] std::int64_t max_views() const { return max_views_; }

  void cast(const Images& images, bool first_pass) const {
    using Blend = gl::FragmentProgram::Blend;
    for (int view = 0; view < images.count; ++view) {
      program_.set("view", view);
      for (int row = 0; row < images.texture.extent().y; row += band_) {
        program_.draw(images.texture, images.first + view, row, band_,
                      first_pass ? Blend::replace : Blend::add);
      }
    }
  }

 private:
  int band_;
  std::int64_t max_views_;
  gl::FragmentProgram program_;
};

template <class Caster>
class GlProjector : public Projector {
 public:
  using DeviceType = gl::Device;

  GlProjector(gl::Device& device, const Options& options, const Settings& knobs, Form form)
      : Projector(options),
        caster_(device, options, knobs, form),
        storage_(device, options.grid.size, knobs, form),
        batch_views_(std::min(views_per_batch(device, options), caster_.max_views())),
        fans_(device, batch_views_, "the views' geometry"),
        images_(device, gl::Texture::Shape::layers,
                {options.scan.detector.x, options.scan.detector.y,
                 form == Form::opposed_planes ? std::ssize(options.scan.views) : batch_views_},
                1, "the projections") {
    set_scene(caster_.program(), make_scene<float>(options));
  }

  [[nodiscard]] std::string note() const override { return storage_.note(); }
  [[nodiscard]] Cost cost() const override { return storage_.cost(); }

 protected:
  void store(ArrayView<const float> volume, StageClock& clock) override {
    storage_.load(volume, clock);
  }

  [[nodiscard]] std::int64_t batch_views() const final { return batch_views_; }

  void cast_batch(std::span<const ct::View> views, std::int64_t first_image, StageClock& clock) {
    clock.upload([&] { fans_.upload(make_fans<float>(options().grid, views)); });
    clock.compute([&] {
      cast_passes({images_, static_cast<int>(first_image), static_cast<int>(views.size())});
    });
  }

  void download(std::int64_t first_image, ArrayView<float> out, StageClock& clock) const {
    clock.download([&] { images_.download(out, first_image); });
  }

 private:
  void cast(std::span<const ct::View> views, ArrayView<float> out, StageClock& clock) override {
    cast_batch(views, 0, clock);
    download(0, out, clock);
  }

  void cast_passes(const Images& images) const {
    storage_.bind();
    fans_.bind(0);
    for (int begin = 0; begin < max_samples_per_ray(options()); begin += kSamplesPerPass) {
      caster_.program().set("pass_begin", begin);
      caster_.program().set("pass_end", begin + kSamplesPerPass);
      caster_.cast(images, begin == 0);
      gl::barrier();
    }
  }

  Caster caster_;
  GlStorage storage_;
  std::int64_t batch_views_;
  gl::Buffer<RayFan<float>> fans_;
  gl::Texture images_;
};

// Casting the first half of the scan also gives the second. So the first request casts the whole
// scan, which then stays on the device.
class OpposedProjector final : public GlProjector<ComputeCaster> {
 public:
  using GlProjector::GlProjector;

 private:
  void store(ArrayView<const float> volume, StageClock& clock) override {
    is_cast_ = false;
    GlProjector::store(volume, clock);
  }

  void cast(std::span<const ct::View> views, ArrayView<float> out, StageClock& clock) override {
    if (!is_cast_) cast_all(clock);
    download(views.data() - options().scan.views.data(), out, clock);
  }

  void cast_all(StageClock& clock) {
    const std::span<const ct::View> views = options().scan.views;
    const std::int64_t half = std::ssize(views) / 2;
    for (std::int64_t first = 0; first < half; first += batch_views())
      cast_batch(views.subspan(first, std::min(batch_views(), half - first)), first, clock);
    is_cast_ = true;
  }

  bool is_cast_ = false;
};

std::unique_ptr<Projector> make_tuned(gl::Device& device, const Options& options,
                                      const Settings& knobs) {
  const Form form = GlStorage::fastest_form(device, options);
  if (form == Form::opposed_planes)
    return std::make_unique<OpposedProjector>(device, options, knobs, form);
  return std::make_unique<GlProjector<ComputeCaster>>(device, options, knobs, form);
}

}  // namespace

Variants<Projector> Projector::gl_variants() {
  const std::vector<Knob> knobs{block_knob("16x16")};
  const std::vector<Knob> repacking{block_knob("16x16"), block_knob("32x8x1", "repack")};
  return {
      make_variant<GlProjector<FragmentCaster>, Form::volume>(
          {"fragment",
           "The publication's OpenGL design: a fragment shader",
           {},
           kTextureTolerance}),
      make_variant<GlProjector<ComputeCaster>, Form::volume>(
          {"plain", "A compute shader with one fetch of a 3D texture per sample", knobs,
           kTextureTolerance}),
      make_variant({"tuned", "One bilinear fetch of two floats per sample, or per two in slices",
                    repacking, kTextureTolerance},
                   make_tuned),
  };
}

}  // namespace triptych::raycast
