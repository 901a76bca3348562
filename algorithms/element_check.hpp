// A Check for an output whose right values can be worked out one at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace triptych {

// Compares every element of a small output with the reference. Of a large one it compares a seeded
// sample, with more along the edges of its images, where kernels tend to go wrong.
//
// The error is the largest difference, over the largest right value or `least_scale`.
class ElementCheck : public Check {
 public:
  using Reference = std::function<double(std::int64_t element)>;

  // `images` is the output's columns, rows and images. `reference` is called from many threads,
  // and only here.
  ElementCheck(const Extent& images, std::uint64_t seed, const Reference& reference,
               double least_scale = 0);

  void inspect(const std::string& output, std::int64_t offset, std::span<const float> values) final;
  Assessment conclude() final;

 protected:
  // In rising order.
  [[nodiscard]] const std::vector<std::int64_t>& elements() const { return elements_; }

 private:
  // `seen` has a value for each of elements().
  [[nodiscard]] virtual std::map<std::string, double> quality(std::span<const float> seen) const;
  [[nodiscard]] double error() const;

  std::vector<std::int64_t> elements_;
  std::vector<double> expected_;
  std::vector<float> seen_;
  double scale_;
};

}  // namespace triptych
