#include "harness/live/maker.hpp"

#include <bit>

namespace triptych::live {

HologramMaker::HologramMaker(hologram::Task task, gl::Device& screen, int device_index)
    : task_(std::move(task)),
      screen_(screen),
      devices_(device_index),
      hologram_(screen, gl::Texture::Shape::layers, task_.optics.slm, 1, "the hologram") {}

Device& HologramMaker::device(Backend backend) {
  return backend == Backend::gl ? screen_ : devices_.get(backend);
}

Backend HologramMaker::backend_after(Backend backend) {
  if (backend == Backend::cpu) return devices_.has(Backend::cuda) ? Backend::cuda : Backend::gl;
  return backend == Backend::cuda ? Backend::gl : Backend::cpu;
}

Backend HologramMaker::fastest_backend() {
  const Backend next = backend_after(Backend::cpu);
  return next == Backend::gl && screen_.info().software ? Backend::cpu : next;
}

void HologramMaker::prepare(std::size_t traps, const Choice& choice) {
  const bool is_same =
      choice.backend == solvers_choice_.backend && choice.variant == solvers_choice_.variant;
  if (is_same && traps <= capacity_) return;
  const std::size_t capacity = std::bit_ceil(traps);
  solver_ = make_engine<hologram::Solver>(device(choice.backend), choice.variant,
                                          {task_.optics, static_cast<std::int64_t>(capacity)});
  solvers_choice_ = choice;
  capacity_ = capacity;
}

void HologramMaker::make(const hologram::Traps& traps, const Choice& choice) {
  prepare(traps.size(), choice);
  StageClock clock(device(choice.backend), {.is_timed = false});
  const hologram::Drives start = choice.iterates && task_.warm
                                     ? carry_over(traps_, drives_, traps, task_.seed)
                                     : random_drives(traps, task_.seed);
  solver_->solve(traps, start, choice.iterates ? task_.recipe : hologram::Recipe{}, clock);
  if (choice.through_host) solver_->show_through_host(hologram_);
  stayed_on_device_ = !choice.through_host && solver_->show(hologram_);
  drives_ = solver_->drives(clock);
  screen_.synchronize();
  traps_ = traps;
}

}  // namespace triptych::live
