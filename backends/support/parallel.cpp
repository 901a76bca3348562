#include "backends/support/parallel.hpp"

#include <atomic>
#include <exception>
#include <mutex>

namespace triptych {

void for_each_in_parallel(std::int64_t count, const std::function<void(std::int64_t)>& body) {
  std::mutex mutex;
  std::exception_ptr error;
  std::atomic<std::int64_t> first_failed = count;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (std::int64_t index = 0; index < count; ++index) {
    if (index > first_failed) continue;
    try {
      body(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (index > first_failed) continue;
      first_failed = index;
      error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

void start_threads() {
  for_each_in_parallel(2, [](std::int64_t /*index*/) {});
}

}  // namespace triptych
