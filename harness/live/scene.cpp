#include "harness/live/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/hologram/hologram.hpp"

namespace triptych::live {

using hologram::Trap;

// Two traps at one place would make a table that cannot be read again.
constexpr double kMinDistance = 0.01;

std::optional<std::size_t> Scene::chosen() const {
  if (held_) return held_->trap;
  if (!pointer_) return std::nullopt;
  const auto distance = [from = *pointer_](const Trap& trap) {
    return std::hypot(trap.x - from.x, trap.y - from.y);
  };
  const auto nearest = std::ranges::min_element(traps_, {}, distance);
  if (distance(*nearest) > field_ / 40) return std::nullopt;
  return nearest - traps_.begin();
}

std::string Scene::table() const {
  std::string text = "x,y,z,power\n";
  for (const Trap& trap : traps_)
    text += fmt::format("{:.6g},{:.6g},{:.6g},{:.6g}\n", trap.x, trap.y, trap.z, trap.power);
  return text;
}

void Scene::point_at(Point place) {
  const double reach = field_ / 2;
  const bool inside = std::abs(place.x) <= reach && std::abs(place.y) <= reach;
  pointer_ = inside ? std::optional(place) : std::nullopt;
  if (!held_) return;
  const double x = std::clamp(place.x + held_->offset.x, -reach, reach);
  const double y = std::clamp(place.y + held_->offset.y, -reach, reach);
  const auto is_there = [&](const Trap& trap) {
    return std::hypot(trap.x - x, trap.y - y) < kMinDistance;
  };
  if (std::ranges::any_of(traps_, is_there)) return;
  traps_[held_->trap].x = x;
  traps_[held_->trap].y = y;
}

void Scene::press() {
  if (!pointer_) return;
  const Point at = *pointer_;
  const std::size_t trap = chosen().value_or(traps_.size());
  if (trap == hologram::kMaxTraps) return;
  if (trap == traps_.size()) traps_.push_back({at.x, at.y, 0, traps_.back().power});
  held_ = {trap, {traps_[trap].x - at.x, traps_[trap].y - at.y}};
}

void Scene::remove() {
  const std::optional<std::size_t> trap = chosen();
  if (!trap || traps_.size() == 1) return;
  traps_.erase(traps_.begin() + static_cast<std::ptrdiff_t>(*trap));
  release();
}

void Scene::deepen(double depth) {
  if (const std::optional<std::size_t> trap = chosen()) traps_[*trap].z += depth;
}

}  // namespace triptych::live
