// A cache of each input's most recently used arrays. Interleaved cases reuse them, so older arrays
// are kept while they take only a small share of the host's memory.
#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>

#include "backends/array.hpp"
#include "backends/support/host_memory.hpp"

namespace triptych {

class LatestArrays {
 public:
  // Calls `make` unless the input has an array of that `origin`: a file, or a recipe's settings.
  std::shared_ptr<const Array> hold(const std::string& input, const std::string& origin,
                                    const std::function<Array()>& make) {
    std::list<Held>& held = held_[input];
    const auto found = std::ranges::find(held, origin, &Held::origin);
    if (found != held.end()) {
      held.splice(held.begin(), held, found);
    } else {
      free_the_oldest(held);
      held.push_front({origin, std::make_shared<const Array>(make())});
    }
    return held.front().array;
  }

  // Frees what hold() would before it makes another array.
  void make_room(const std::string& input) { free_the_oldest(held_[input]); }

 private:
  struct Held {
    std::string origin;
    std::shared_ptr<const Array> array;
  };

  static void free_the_oldest(std::list<Held>& held) {
    constexpr std::size_t kMaxArrays = 16;
    std::int64_t bytes_left = available_host_memory() / 32;
    const auto first_too_many = std::ranges::find_if(held, [&](const Held& each) {
      bytes_left -= std::ssize(each.array->values()) * kFloatBytes;
      return bytes_left < 0;
    });
    held.erase(first_too_many, held.end());
    if (held.size() > kMaxArrays) held.pop_back();
  }

  std::map<std::string, std::list<Held>> held_;  // the latest first
};

}  // namespace triptych
