// The definition of a score: in float64, and with no Fourier transform.
#pragma once

#include <span>
#include <vector>

#include "algorithms/align/search.hpp"

namespace triptych::align {

// Bilinear, and clamped to the image. `at` is from the centre pixel.
double value_at(std::span<const float> image, const Extent& size, Point at);

// [ring][sample], with a weighted mean of 0 and a weighted norm of 1. A blank one is all 0.
using PolarImage = std::vector<std::vector<double>>;

PolarImage polar_image(const Search& search, std::span<const float> image, Point centre);

// For each turn, Σ radius · reference[sample] · particle[±(sample + turn)], with − if mirrored.
std::vector<double> scores_by_turn(const PolarImage& particle, const PolarImage& reference,
                                   bool mirror);

}  // namespace triptych::align
