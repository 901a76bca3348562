#include "backends/cuda/libraries/library.hpp"

#include <algorithm>
#include <cctype>

#include <dlfcn.h>
#include <fmt/core.h>

#include "backends/error.hpp"

namespace triptych::cuda {
namespace {

void* open(std::string name, int major_version) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return dlopen(fmt::format("lib{}.so.{}", name, major_version).c_str(), RTLD_LAZY);
}

}  // namespace

Library::Library(std::string name, int major_version)
    : name_(std::move(name)), handle_(open(name_, major_version)) {
  if (handle_ == nullptr)
    throw unsupported(fmt::format("{} cannot be loaded: {}", name_, dlerror()));
}

void* Library::address_of(const char* function) const {
  void* address = dlsym(handle_, function);
  if (address == nullptr) throw unsupported(fmt::format("this {} has no {}", name_, function));
  return address;
}

std::string Library::path_of(const char* function) const {
  Dl_info found{};
  return dladdr(address_of(function), &found) != 0 ? found.dli_fname : "";
}

}  // namespace triptych::cuda
