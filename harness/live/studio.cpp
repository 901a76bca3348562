#include "harness/live/studio.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <bit>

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

Studio::Studio(hologram::Task task, gl::Device& screen, int device_index)
    : task_(std::move(task)),
      screen_(screen),
      devices_(device_index),
      hologram_(screen, gl::Texture::Shape::layers, task_.optics.slm, 1, "the hologram") {}

Device& Studio::device(Backend backend) {
  return backend == Backend::gl ? screen_ : devices_.get(backend);
}

Backend Studio::backend_after(Backend backend) {
  if (backend == Backend::cpu) return devices_.has(Backend::cuda) ? Backend::cuda : Backend::gl;
  return backend == Backend::cuda ? Backend::gl : Backend::cpu;
}

bool Studio::advance(const hologram::Traps& traps, const Choice& choice) {
  if (std::ssize(traps) > capacity_ || choice.backend != choice_.backend ||
      choice.variant != choice_.variant) {
    const auto capacity = static_cast<std::int64_t>(std::bit_ceil(traps.size()));
    solver_ = make_engine<hologram::Solver>(device(choice.backend), choice.variant,
                                            {task_.optics, capacity});
    capacity_ = capacity;
  }
  if (choice != choice_) recent_ms_.clear();
  if (traps != traps_ || choice != choice_)
    frames_to_go_ = choice.iterates && task_.warm ? kFramesToSettle : 1;
  choice_ = choice;

  const bool makes = frames_to_go_ > 0;
  if (makes) make_hologram(traps);
  const bool observed = collect_observation();
  if (stale_ && !observing_.valid()) start_observing();
  return makes || observed;
}

void Studio::make_hologram(const hologram::Traps& traps) {
  const Stopwatch stopwatch;
  StageClock clock(device(choice_.backend));
  const hologram::Drives start = choice_.iterates && task_.warm
                                     ? carry_over(traps_, drives_, traps, task_.seed)
                                     : random_drives(traps, task_.seed);
  solver_->solve(traps, start, choice_.iterates ? task_.recipe : hologram::Recipe{}, clock);
  if (choice_.through_host) solver_->show_through_host(hologram_);
  stayed_on_device_ = !choice_.through_host && solver_->show(hologram_);
  drives_ = solver_->drives(clock);
  screen_.synchronize();

  recent_ms_.push_back(stopwatch.ms());
  if (recent_ms_.size() > kFramesInRate) recent_ms_.erase(recent_ms_.begin());
  traps_ = traps;
  stale_ = true;
  --frames_to_go_;
}

// Reads the phases back from the texture, so the result describes what is displayed.
void Studio::start_observing() {
  std::vector<float> phases(task_.optics.slm.count());
  hologram_.download(phases);
  observing_ = std::async(std::launch::async, observe, task_.optics, traps_, std::move(phases));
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
      choice_.iterates ? "GSW, " + counted(task_.recipe.iterations, "iteration") : "SR";
  std::vector<std::string> lines{
      fmt::format("{} {}, {}, {}", to_string(choice_.backend), choice_.variant, method,
                  counted(traps_.size(), "trap")),
      fmt::format("{:.0f} Hz, {}", 1000 / median_of(recent_ms_),
                  stayed_on_device_ ? "on the device" : "through the host")};
  if (observation_) {
    lines.push_back(fmt::format("efficiency {:.3f}, uniformity {:.3f}",
                                observation_->merit.efficiency, observation_->merit.uniformity));
  }
  return lines;
}

}  // namespace triptych::live
