// What a problem is solved from, by name.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "algorithms/parameter.hpp"
#include "backends/array.hpp"

namespace triptych {

// A few numbers that describe a problem, such as its geometry, and so are kept in double.
struct NumberTable {
  std::vector<std::int64_t> shape;  // (rows, columns), or (rows,) for one column
  std::vector<double> values;
};

struct Inputs {
  std::map<std::string, std::shared_ptr<const Array>> arrays;
  std::map<std::string, std::shared_ptr<const NumberTable>> tables;

  [[nodiscard]] std::span<const float> values(const std::string& array) const {
    return arrays.at(array)->values();
  }
};

// --size, and a flag that names an image's file instead.
Parameter image_size_parameter(const std::string& fallback);
Parameter image_parameter(const std::string& input);

// `given`, with the `size` of the image that it names for `input`, if it names one. Throws
// `bad_input` for a file that is not one image, or not of a `size` that was given.
Settings sized_by(const std::string& input, Settings given, const Inputs& files);

}  // namespace triptych
