// What a problem is solved from, by name.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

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
};

}  // namespace triptych
