#include "harness/live/studio.hpp"

#include <fmt/core.h>
#include <omp.h>

#include "backends/support/text.hpp"
#include "harness/measure/statistics.hpp"

namespace triptych::live {
namespace {

// The number of frames that GSW keeps iterating after the traps stop moving.
constexpr int kFramesToSettle = 6;
constexpr std::size_t kFramesInRate = 15;

// On one thread, which leaves the others to the next hologram.
Observation observe(const hologram::Optics& optics, const hologram::Traps& traps,
                    const std::vector<float>& phases) {
  omp_set_num_threads(1);
  return {merit_of(optics, traps, phases), focal_plane(optics, phases)};
}

}  // namespace

bool Studio::advance(const hologram::Traps& traps, const Choice& choice) {
  maker_.prepare(traps.size(), choice);
  if (choice != choice_) recent_ms_.clear();
  if (traps != maker_.traps() || choice != choice_)
    frames_to_go_ = choice.iterates && maker_.task().warm ? kFramesToSettle : 1;
  choice_ = choice;

  const bool makes = frames_to_go_ > 0;
  if (makes) make_hologram(traps);
  const bool observed = collect_observation();
  if (stale_ && !observing_.valid()) start_observing();
  return makes || observed;
}

void Studio::make_hologram(const hologram::Traps& traps) {
  const Stopwatch stopwatch;
  maker_.make(traps, choice_);
  recent_ms_.push_back(stopwatch.ms());
  if (recent_ms_.size() > kFramesInRate) recent_ms_.erase(recent_ms_.begin());
  stale_ = true;
  --frames_to_go_;
}

// Reads the phases back from the texture, so the result describes what is displayed.
void Studio::start_observing() {
  std::vector<float> phases(maker_.task().optics.slm.count());
  maker_.hologram().download(phases);
  observing_ = std::async(std::launch::async, observe, maker_.task().optics, maker_.traps(),
                          std::move(phases));
  stale_ = false;
}

bool Studio::collect_observation() {
  using namespace std::chrono_literals;
  if (!observing_.valid() || observing_.wait_for(0s) != std::future_status::ready) return false;
  observation_.emplace(observing_.get());
  return true;
}

std::vector<std::string> Studio::status() const {
  if (recent_ms_.empty()) return {};
  const std::string method =
      choice_.iterates ? "GSW, " + counted(maker_.task().recipe.iterations, "iteration") : "SR";
  std::vector<std::string> lines{
      fmt::format("{} {}, {}, {}", to_string(choice_.backend), choice_.variant, method,
                  counted(maker_.traps().size(), "trap")),
      fmt::format("{:.0f} Hz, {}", 1000 / median_of(recent_ms_),
                  maker_.stayed_on_device() ? "on the device" : "through the host")};
  if (observation_) {
    lines.push_back(fmt::format("efficiency {:.3f}, uniformity {:.3f}",
                                observation_->merit.efficiency, observation_->merit.uniformity));
  }
  return lines;
}

}  // namespace triptych::live
