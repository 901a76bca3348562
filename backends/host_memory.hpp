// How much memory this process may still take.
#pragma once

#include <cstdint>
#include <string>

namespace triptych {

std::int64_t total_host_memory();

// What is free or reclaimable, within the container's limit if there is one.
std::int64_t available_host_memory();

// Throws `unsupported` if `bytes` are not to be had.
void require_host_memory(std::int64_t bytes, const std::string& what);

}  // namespace triptych
