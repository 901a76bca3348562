// Calls into NVIDIA's driver libraries, which are loaded at run time.
#pragma once

#include <dlfcn.h>

namespace triptych {

// Returns true if the library has the function and the call succeeds.
template <class... Arguments>
bool call_driver(void* library, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace triptych
