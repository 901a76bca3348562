// A Check for an output whose right values can be worked out for some elements alone.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace triptych {

// Compares every element of a small output with the reference. Of a large one it compares a seeded
// sample, with more along the edges of its images, where kernels tend to go wrong.
//
// The error is the largest difference, over the largest right value or `least_scale`.
class ElementCheck final : public Check {
 public:
  // Any value from low to high is right. They differ where the definition has a jump, and rounding
  // may land on either side of it.
  struct Bounds {
    double low = 0;
    double high = 0;
  };

  // References are called only in the constructor, and this one from many threads.
  using Reference = std::function<double(std::int64_t element)>;
  // Takes elements in rising order.
  using BatchReference = std::function<std::vector<Bounds>(std::span<const std::int64_t> elements)>;
  using Truth = std::function<std::optional<double>(std::int64_t element)>;

  // `images` is the output's columns, rows and images.
  ElementCheck(const Extent& images, std::uint64_t seed, const Reference& reference,
               double least_scale = 0);
  ElementCheck(const Extent& images, std::uint64_t seed, const BatchReference& reference,
               double least_scale = 0);

  // Adds a quality figure: the root mean square difference from the ground truth, as a share of its
  // own, over the sampled elements that have one.
  void score_against(const Truth& truth, const std::string& figure);

  void inspect(const std::string& output, std::int64_t offset,
               std::span<const float> values) override;
  Assessment conclude() override;

 private:
  [[nodiscard]] double error() const;
  [[nodiscard]] std::map<std::string, double> quality() const;

  std::vector<std::int64_t> elements_;
  std::vector<Bounds> expected_;
  std::vector<float> seen_;
  double scale_;
  std::vector<std::optional<double>> truths_;
  std::string figure_;
};

// Of none, 0.
float largest_magnitude(std::span<const float> values);
// The position of the first value that is NaN or infinite, or the count if there is none.
std::int64_t first_not_finite(std::span<const float> values);

}  // namespace triptych
