// Adds 1 to every pixel of an image: the sample program of Keck et al. (2009).
#pragma once

#include "algorithms/engine.hpp"

namespace triptych::increment {

inline constexpr double kTolerance = 0x1p-24;  // one rounding to float32

class Adder : public BasicEngine {
 public:
  using Options = Extent;  // the columns, and the most rows that come at once
  static Variants<Adder> cpu_variants();
  static Variants<Adder> cuda_variants();
  static Variants<Adder> gl_variants();

  // `in` and `out` hold the same number of whole rows.
  virtual void add_one(ArrayView<const float> in, ArrayView<float> out, StageClock& clock) = 0;
};

Algorithm algorithm();

}  // namespace triptych::increment
