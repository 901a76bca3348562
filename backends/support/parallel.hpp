// A loop on all cores whose body may throw, such as one that reads files.
#pragma once

#include <cstdint>
#include <functional>

namespace triptych {

// Throws what a loop in order would have thrown: the error of the lowest index.
void for_each_in_parallel(std::int64_t count, const std::function<void(std::int64_t)>& body);

// OpenMP ends the process if it has no memory for its threads. Call this before taking most of it.
void start_threads();

}  // namespace triptych
