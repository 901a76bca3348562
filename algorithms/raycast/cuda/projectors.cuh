// The engines around a Caster.
#pragma once

#include <algorithm>

#include "algorithms/raycast/cuda/caster.cuh"
#include "backends/cuda/buffer.hpp"

namespace triptych::raycast {

// Casts each batch of views as it is asked for.
template <class Storage>
class BatchProjector final : public Projector {
 public:
  using DeviceType = cuda::Device;

  BatchProjector(cuda::Device& device, const Options& options, const Settings& knobs)
      : Projector(options),
        caster_(device, options, knobs),
        fans_(device, batch_views(), "the views' geometry"),
        images_(device, batch_views() * options.scan.detector.count(), "a batch of projections") {}

  [[nodiscard]] std::string note() const override { return Storage::kNote; }
  [[nodiscard]] Cost cost() const override { return Storage::kCost; }

 private:
  void store(ArrayView<const float> volume, StageClock& clock) override {
    caster_.load(volume, clock);
  }

  [[nodiscard]] std::int64_t batch_views() const override { return caster_.batch_views(); }

  void cast(std::span<const ct::View> views, ArrayView<float> out, StageClock& clock) override {
    clock.upload([&] { fans_.upload(make_fans<float>(options().grid, views)); });
    clock.compute([&] { caster_.cast(fans_.data(), std::ssize(views), images_.data()); });
    clock.download([&] { images_.download(out); });
  }

  Caster<Storage> caster_;
  cuda::Buffer<RayFan<float>> fans_;
  cuda::Buffer<float> images_;
};

// Casting the first half of the scan also gives the second. So the first request casts the whole
// scan, which then stays on the device.
template <class Storage>
class OpposedProjector final : public Projector {
 public:
  using DeviceType = cuda::Device;

  OpposedProjector(cuda::Device& device, const Options& options, const Settings& knobs)
      : Projector(options),
        caster_(device, options, knobs),
        fans_(device, std::ssize(first_half()), "the views' geometry"),
        images_(device, options.scan.ray_count(), "the projections") {}

  [[nodiscard]] std::string note() const override { return Storage::kNote; }
  [[nodiscard]] Cost cost() const override { return Storage::kCost; }

 private:
  [[nodiscard]] std::span<const ct::View> first_half() const {
    return std::span(options().scan.views).first(options().scan.views.size() / 2);
  }
  [[nodiscard]] std::int64_t pixels() const { return options().scan.detector.count(); }

  void store(ArrayView<const float> volume, StageClock& clock) override {
    is_cast_ = false;
    caster_.load(volume, clock);
  }

  [[nodiscard]] std::int64_t batch_views() const override { return caster_.batch_views(); }

  void cast(std::span<const ct::View> views, ArrayView<float> out, StageClock& clock) override {
    if (!is_cast_) cast_all(clock);
    const std::int64_t first_view = views.data() - options().scan.views.data();
    clock.download([&] { images_.download(out, first_view * pixels()); });
  }

  void cast_all(StageClock& clock) {
    const std::int64_t count = std::ssize(first_half());
    clock.upload([&] { fans_.upload(make_fans<float>(options().grid, first_half())); });
    clock.compute([&] {
      for (std::int64_t first = 0; first < count; first += batch_views()) {
        caster_.cast(fans_.data() + first, std::min(batch_views(), count - first),
                     images_.data() + first * pixels());
      }
    });
    is_cast_ = true;
  }

  Caster<Storage> caster_;
  cuda::Buffer<RayFan<float>> fans_;
  cuda::Buffer<float> images_;
  bool is_cast_ = false;
};

}  // namespace triptych::raycast
