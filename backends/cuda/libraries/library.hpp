// A CUDA library that is loaded on demand. Linking it would add a tenth of a second to every
// command, and keep the program from starting on a machine without the toolkit.
#pragma once

#include <string>

namespace triptych::cuda {

class Library {
 public:
  // Both throw `unsupported`. The library stays loaded.
  Library(std::string name, int major_version);

  template <class Function>
  Function* load(const char* function) const {
    return reinterpret_cast<Function*>(address_of(function));
  }

  // The file that has this function.
  [[nodiscard]] std::string path_of(const char* function) const;

 private:
  [[nodiscard]] void* address_of(const char* function) const;

  std::string name_;
  void* handle_;
};

}  // namespace triptych::cuda
