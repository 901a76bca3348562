// How a result is shown or saved, beyond its plain values. An algorithm needs none of this.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "backends/support/owner.hpp"

namespace triptych {

// Gives each value its 8-bit level.
using GreyScale = std::function<std::uint8_t(float value)>;

// Computes one of an algorithm's pictures from the main output, batch by batch.
class Deriver : public Interface {
 public:
  // Takes the picture's next items.
  using Emit = std::function<void(std::span<const float>)>;

  virtual void take(std::span<const float> batch, const Emit& emit) = 0;
  virtual void finish(const Emit& /*emit*/) {}
};

// An image that `run` saves if its flag names a file. It is the output of that name, or else is
// derived from the main output.
struct PictureSpec {
  std::string name;
  std::string help;
};

// For a main output that is a table, with a row for each image of an input.
struct ResultColumns {
  std::vector<std::string> columns;
  std::string input;
};

// How to append that table to a list of the images, as columns with RELION's labels.
struct ImageColumns {
  std::vector<std::string> labels;    // "rlnAnglePsi"
  std::vector<std::string> outdated;  // columns of the list that become stale and are dropped
  std::function<std::string(std::span<const float> row)> cells;  // with spaces between them
};

}  // namespace triptych
