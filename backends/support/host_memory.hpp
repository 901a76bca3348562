// How much memory this process may still take.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "backends/error.hpp"

namespace triptych {

std::int64_t total_host_memory();

// What is free or reclaimable, within the limits of a container, a cluster's job or `ulimit`.
// `root` is the folder that holds proc/ and sys/.
std::int64_t available_host_memory(const std::filesystem::path& root = "/");

// Throws `unsupported` if `bytes` are not available.
void require_host_memory(std::int64_t bytes, const std::string& what);

// What std::bad_alloc means to a user.
Error host_memory_refused();

}  // namespace triptych
