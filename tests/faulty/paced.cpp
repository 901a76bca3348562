#include "tests/faulty/paced.hpp"

#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "algorithms/raycast/problem/check.hpp"
#include "algorithms/raycast/raycast.hpp"
#include "backends/support/text.hpp"
#include "tests/faulty/skipping_clock.hpp"

namespace triptych {
namespace {

using raycast::Projector;

Settings plain_knobs(const Device& device) {
  if (device.info().backend == Backend::cpu) return {{"threads", "1"}};
  return {};
}

class PacedProjector final : public Projector {
 public:
  PacedProjector(Device& device, const Options& options, Settings knobs)
      : Projector(options),
        sound_(make_engine<Projector>(device, "plain", options, plain_knobs(device))),
        knobs_(std::move(knobs)) {}

  [[nodiscard]] raycast::Cost cost() const override { return sound_->cost(); }

 private:
  void store(ArrayView<const float> volume, StageClock& clock) override {
    sound_->load(volume, clock);
  }

  [[nodiscard]] std::int64_t batch_views() const override {
    return std::ssize(options().scan.views);
  }

  void cast(std::span<const ct::View> views, ArrayView<float> out, StageClock& clock) override {
    sound_->project(0, out, clock);
    std::ofstream("views", std::ios::app) << views.size() << "\n";
    const double ms = run_ms(static_cast<double>(views.size()));
    clock.compute([&] { skip_time(std::chrono::microseconds(std::llround(1000 * ms))); });
  }

  [[nodiscard]] double run_ms(double views) const {
    static int runs = 0;
    const char* fatal_run = std::getenv("KILL_AT_RUN");
    if (fatal_run != nullptr && runs == parse_number(fatal_run)) {
      kill(getppid(), SIGKILL);
      std::_Exit(EXIT_FAILURE);
    }
    const char* max_views = std::getenv("LOSE_DEVICE_ABOVE");
    if (max_views != nullptr && views > parse_number(max_views)) {
      throw Error(Error::Kind::device_lost, "the GPU was reset");
    }
    const char* factor = std::getenv("PACE_FACTOR");
    const double chance = std::fmod(0.618034 * runs * runs, 1);
    const double percent = knobs_.number("drift") * runs + knobs_.number("jitter") * chance;
    const double pace = knobs_.number("pace") * (factor != nullptr ? parse_number(factor) : 1);
    return views * pace * (1 + percent / 100) + (runs++ == 0 ? 500 : 0);
  }

  std::unique_ptr<Projector> sound_;
  Settings knobs_;
};

Knob number_knob(const std::string& name, const std::string& fallback) {
  return {.parameter = {.name = name, .fallback = fallback}};
}

}  // namespace

Algorithm paced_raycast() {
  const std::vector<Knob> knobs{number_knob("pace", "10"), number_knob("drift", "0"),
                                number_knob("jitter", "0")};
  const auto make = [](Device& device, const raycast::Options& options, const Settings& values) {
    return std::make_unique<PacedProjector>(device, options, values);
  };
  const auto refuse = [](Device&, const raycast::Options&,
                         const Settings&) -> std::unique_ptr<Projector> {
    throw unsupported("a buffer exceeds this device's limit");
  };
  Algorithm algorithm = raycast::algorithm();
  algorithm.name = "paced";
  algorithm.examples = {{{"size", "2"}, {"detector", "2"}, {"projections", "1"}}};
  algorithm.benchmark = {{"size", "2"}, {"detector", "2"}, {"projections", "5"}};
  algorithm.variants = {
      as_job<Projector>({{"plain", "", knobs, raycast::kHalfTolerance}, make}),
      as_job<Projector>({{"plain", "", knobs, raycast::kHalfTolerance, Backend::gl}, refuse}),
      as_job<Projector>({{"sound", "", knobs, raycast::kHalfTolerance, Backend::gl}, make})};
  return algorithm;
}

}  // namespace triptych
