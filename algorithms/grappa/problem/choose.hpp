// Chooses the kernel, the balance and the regularization from the scan itself.
#pragma once

#include <span>

#include "algorithms/grappa/problem/validation.hpp"

namespace triptych::grappa {

inline constexpr Extent kSmallestKernel{3, 2};

// Which of the three may be chosen.
struct OpenChoices {
  bool kernel;
  bool balance;
  bool regularization;
};

struct Choice {
  Options options;
  double error;  // as predicted: squared, and as a share of that with the gaps left empty

  // Otherwise the gaps hold little but noise, and filling them only adds some to the image.
  [[nodiscard]] bool is_worth_filling() const { return error < 0.95; }
};

// `options`, with what is free set for the least predicted error. One choice serves all slices,
// which have gaps. A free kernel is never smaller than the one in `options`.
Choice choose_settings(const Options& options, OpenChoices freedom,
                       std::span<const ScanSlice> scan);

}  // namespace triptych::grappa
