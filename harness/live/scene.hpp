// The traps, and what the mouse does to them. Positions are in µm.
#pragma once

#include <optional>
#include <string>

#include "algorithms/hologram/optics.hpp"

namespace triptych::live {

struct Point {
  double x = 0;
  double y = 0;
};

class Scene {
 public:
  // A trap stays within `field`, and can be picked from a fortieth of it away.
  Scene(hologram::Traps traps, double field) : traps_(std::move(traps)), field_(field) {}

  [[nodiscard]] const hologram::Traps& traps() const { return traps_; }
  // The trap that is held, or else under the pointer.
  [[nodiscard]] std::optional<std::size_t> chosen() const;
  // The traps as CSV, in the format that the setting `traps` reads.
  [[nodiscard]] std::string table() const;

  void point_at(Point place);
  // Holds the trap under the pointer, or else a new one.
  void press();
  void release() { held_.reset(); }
  // Removes the chosen trap, unless it is the only one.
  void remove();
  void deepen(double depth);

 private:
  struct Hold {
    std::size_t trap;
    Point offset;  // from the pointer to the trap
  };

  hologram::Traps traps_;
  double field_;
  std::optional<Point> pointer_;  // if it is in the field
  std::optional<Hold> held_;
};

}  // namespace triptych::live
