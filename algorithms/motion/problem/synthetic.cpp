#include "algorithms/motion/problem/synthetic.hpp"

#include <cmath>

#include "algorithms/ct/phantom.hpp"
#include "algorithms/random.hpp"

namespace triptych::motion {
namespace {

// In pixels. The wire is vertical, and wraps around to the left edge.
constexpr int kWireWidth = 2;
constexpr int kWireStep = 4;
constexpr double kWireHeight = 0.5;

}  // namespace

Scene::Scene(const Task& task)
    : options_(task.options),
      frames_(task.frames),
      seed_(task.settings.integer("seed")),
      slice_(ct::make_phantom({options_.size}, seed_)) {}

Array Scene::frames() const {
  const std::int64_t pixels = options_.size.count();
  Array frames({.shape = {frames_, options_.size.y, options_.size.x}, .is_stack = true});
#pragma omp parallel for
  for (std::int64_t i = 0; i < frames_ * pixels; ++i) {
    const double value = white_of(options_) * clean(i % pixels, i / pixels) +
                         options_.noise * random_normal(seed_ + 1, i);
    frames.values()[i] = static_cast<float>(options_.is_integer() ? std::round(value) : value);
  }
  return frames;
}

std::map<std::string, double> Scene::score(std::span<const float> last_frame) const {
  const std::int64_t pixels = options_.size.count();
  double squares = 0;
  double wire = 0;
  double ghost = 0;
  for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
    const double value = last_frame[pixel] / white_of(options_);
    squares += std::pow(value - clean(pixel, frames_ - 1), 2);
    if (has_wire(pixel, frames_ - 1)) wire += value - slice_.values()[pixel];
    if (frames_ > 1 && has_wire(pixel, frames_ - 2)) ghost += value - slice_.values()[pixel];
  }
  std::map<std::string, double> figures;
  if (squares > 0) figures[kPsnr] = -10 * std::log10(squares / static_cast<double>(pixels));
  if (options_.size.x < 4 * kWireStep) return figures;
  const double whole = kWireHeight * kWireWidth * static_cast<double>(options_.size.y);
  figures[kWireContrast] = wire / whole;
  if (frames_ > 1) figures[kGhost] = std::round(1e4 * std::abs(ghost) / whole) / 1e4;
  return figures;
}

bool Scene::has_wire(std::int64_t pixel, std::int64_t frame) const {
  const std::int64_t width = options_.size.x;
  const std::int64_t left = (width / 4 + kWireStep * frame) % width;
  return (pixel + width - left) % width < kWireWidth;
}

double Scene::clean(std::int64_t pixel, std::int64_t frame) const {
  return slice_.values()[pixel] + (has_wire(pixel, frame) ? kWireHeight : 0);
}

}  // namespace triptych::motion
