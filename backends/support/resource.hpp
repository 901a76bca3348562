// The hardware resources whose peak rates limit a device's speed.
#pragma once

#include <array>
#include <cstdint>
#include <map>

namespace triptych {

enum class Resource : std::uint8_t {
  memory,     // bytes read from the device's memory, and written to it
  upload,     // bytes from the host
  download,   // bytes to the host
  fma,        // float32 operations, of which a fused multiply-add is two
  bilinear,   // filtered fetches of a 2D texture
  trilinear,  // filtered fetches of a 3D texture
};

// The resources that kernels use, as opposed to transfers.
inline constexpr std::array kKernelResources{Resource::memory, Resource::fma, Resource::bilinear,
                                             Resource::trilinear};

// An amount of each resource, or its rate in billions per second.
using Amounts = std::map<Resource, double>;

struct ResourceNames {
  Resource resource;
  const char* key;  // of its rate, in files
  const char* label;
  const char* unit;  // of its rate
  const char* item;  // what is counted, in the singular
};

inline constexpr std::array<ResourceNames, 6> kResources{{
    {Resource::memory, "memory_gb_s", "memory", "GB/s", "byte"},
    {Resource::upload, "upload_gb_s", "upload", "GB/s", "byte"},
    {Resource::download, "download_gb_s", "download", "GB/s", "byte"},
    {Resource::fma, "fma_gflop_s", "FMA", "GFLOP/s", "FLOP"},
    {Resource::bilinear, "bilinear_gfetch_s", "bilinear", "Gfetch/s", "fetch"},
    {Resource::trilinear, "trilinear_gfetch_s", "trilinear", "Gfetch/s", "fetch"},
}};

inline const ResourceNames& names_of(Resource resource) {
  return kResources.at(static_cast<std::size_t>(resource));
}

}  // namespace triptych
