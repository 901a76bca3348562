// The latest array of each input. Cases come problem by problem, so no earlier one is wanted again.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "backends/array.hpp"

namespace triptych {

class LatestArrays {
 public:
  // Calls `make` unless the input's array has that `origin`: a file, or a recipe's settings.
  std::shared_ptr<const Array> hold(const std::string& input, const std::string& origin,
                                    const std::function<Array()>& make) {
    Held& held = held_[input];
    if (held.origin != origin) {
      held = {};  // Frees the old array before the new one is made.
      auto array = std::make_shared<const Array>(make());
      held = {origin, std::move(array)};
    }
    return held.array;
  }

 private:
  struct Held {
    std::string origin;
    std::shared_ptr<const Array> array;
  };

  std::map<std::string, Held> held_;
};

}  // namespace triptych
