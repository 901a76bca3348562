// A Check for an output whose reference values can be computed for single elements.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace triptych {

// Compares every element of a small output with the reference. For a large output it compares a
// seeded sample, with more along the edges of its images, where kernels tend to go wrong.
//
// The error is the largest difference, divided by the largest reference value or by `min_scale`,
// whichever is greater.
class ElementCheck final : public Check {
 public:
  // Any value from low to high is right. They differ where the definition has a jump, and rounding
  // may land on either side of it.
  struct Bounds {
    double low = 0;
    double high = 0;
  };

  // References are called only in the constructor. This kind is called from many threads at once.
  using Reference = std::function<double(std::int64_t element)>;
  // Takes elements in rising order.
  using BatchReference = std::function<std::vector<Bounds>(std::span<const std::int64_t> elements)>;
  using Truth = std::function<std::optional<double>(std::int64_t element)>;

  // `images` is the output's columns, rows and images.
  ElementCheck(const Extent& images, std::uint64_t seed, const Reference& reference,
               double min_scale = 0);
  ElementCheck(const Extent& images, std::uint64_t seed, const BatchReference& reference,
               double min_scale = 0);

  // Adds a quality figure: the RMS difference from the ground truth over the truth's RMS, for the
  // sampled elements that have a truth.
  void score_against(const Truth& truth, const std::string& figure);

  void inspect(const std::string& output, std::int64_t offset,
               std::span<const float> values) override;
  Assessment conclude() override;
  [[nodiscard]] Mismatches mismatches(double tolerance) const override;
  [[nodiscard]] std::vector<double> right_values(const std::string& output) const override;

 private:
  [[nodiscard]] double error() const;
  [[nodiscard]] double difference_at(std::size_t sample, float value) const;
  [[nodiscard]] std::map<std::string, double> quality() const;

  std::vector<std::int64_t> elements_;
  std::vector<Bounds> expected_;
  std::vector<float> seen_;
  std::vector<float> concluded_;  // what was seen in the last run
  std::int64_t total_;
  std::string output_;
  double scale_;
  std::vector<std::optional<double>> truths_;
  std::string figure_;
};

// 0 for an empty span.
float largest_magnitude(std::span<const float> values);
// The position of the first value that is NaN or infinite, or the count if there is none.
std::int64_t first_not_finite(std::span<const float> values);

}  // namespace triptych
