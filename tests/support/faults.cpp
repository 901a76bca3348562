#include "tests/support/faults.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "algorithms/raycast/problem/check.hpp"
#include "algorithms/raycast/raycast.hpp"

namespace triptych {
namespace {

using raycast::Options;
using raycast::Projector;

// The value to deliver for a pixel, or nothing to leave it unwritten.
struct Pixel {
  float right;
  std::int64_t index;
  bool in_last_column;
  int run;
};
using Fault = std::function<std::optional<float>(const Pixel&)>;

// Whether this process has lost its device, as one does to a CUDA fault.
bool& device_is_lost() {
  static bool lost = false;
  return lost;
}

class FaultyProjector final : public Projector {
 public:
  FaultyProjector(Device& device, const Options& options, Fault fault)
      : Projector(options),
        sound_(make_engine<Projector>(device, "plain", options)),
        fault_(std::move(fault)) {
    if (device_is_lost()) throw failure("the device was lost earlier");
  }

  [[nodiscard]] raycast::Cost cost() const override { return sound_->cost(); }

 private:
  void store(ArrayView<const float> volume, StageClock& clock) override {
    sound_->load(volume, clock);
    ++runs_;
  }

  [[nodiscard]] std::int64_t batch_views() const override {
    return std::ssize(options().scan.views);
  }

  void cast(std::span<const ct::View> views, ArrayView<float> out, StageClock& clock) override {
    std::vector<float> right(out.size());
    sound_->project(views.data() - options().scan.views.data(), right, clock);
    const std::int64_t columns = options().scan.detector.x;
    for (std::int64_t i = 0; i < std::ssize(out); ++i) {
      float& value = out.host()[i];
      value = fault_({right[i], i, i % columns == columns - 1, runs_}).value_or(value);
    }
  }

  std::unique_ptr<Projector> sound_;
  Fault fault_;
  int runs_ = 0;
};

Variant faulty(const std::string& name, const Fault& fault) {
  const auto make = [fault](Device& device, const Options& options, const Settings& /*knobs*/) {
    return std::make_unique<FaultyProjector>(device, options, fault);
  };
  // The loosest tolerance that any real variant has.
  return as_job<Projector>({{.name = name, .tolerance = raycast::kHalfTolerance}, make});
}

float lose_device(const Pixel& /*pixel*/) {
  device_is_lost() = true;
  throw Error(Error::Kind::device_lost, "an illegal memory access");
}

}  // namespace

Algorithm faulty_raycast() {
  Algorithm algorithm = raycast::algorithm();
  algorithm.variants = {
      faulty("zeros", [](const Pixel&) { return 0.0F; }),
      faulty("one-nan", [](const Pixel& pixel) { return pixel.index == 1234 ? NAN : pixel.right; }),
      faulty("missing-edge",
             [](const Pixel& pixel) { return pixel.in_last_column ? 0 : pixel.right; }),
      faulty("unwritten-edge",
             [](const Pixel& pixel) {
               return pixel.in_last_column ? std::nullopt : std::optional(pixel.right);
             }),
      faulty("two-percent", [](const Pixel& pixel) { return 1.02F * pixel.right; }),
      faulty("wrong-later", [](const Pixel& pixel) { return pixel.run > 1 ? 0 : pixel.right; }),
      faulty("refuses", [](const Pixel&) -> float { throw unsupported("beyond its limit"); }),
      faulty("runs-out", [](const Pixel&) -> float { throw std::bad_alloc(); }),
      faulty("throws", [](const Pixel&) -> float { throw failure("a launch went wrong"); }),
      faulty("loses-device", lose_device),
      faulty("plain", [](const Pixel& pixel) { return pixel.right; }),
  };
  return algorithm;
}

}  // namespace triptych
