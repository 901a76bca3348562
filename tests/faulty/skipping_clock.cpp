#include "tests/faulty/skipping_clock.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace triptych {
namespace {

using Counter = std::atomic<std::chrono::nanoseconds::rep>;

// A command and its workers keep one clock. They inherit the memory that holds its counter, and a
// variable with that memory's descriptor.
Counter* map_shared_counter() noexcept {
  constexpr const char* kVariable = "SKIPPED_TIME_DESCRIPTOR";
  const char* inherited = std::getenv(kVariable);
  const int file = inherited != nullptr ? static_cast<int>(std::strtol(inherited, nullptr, 10))
                                        : memfd_create("skipped", 0);
  if (ftruncate(file, sizeof(Counter)) != 0) std::abort();
  setenv(kVariable, std::to_string(file).c_str(), 1);
  return static_cast<Counter*>(
      mmap(nullptr, sizeof(Counter), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
}

Counter& nanoseconds_skipped() {
  static Counter* const counter = map_shared_counter();
  return *counter;
}

}  // namespace

void skip_time(std::chrono::nanoseconds span) {
  nanoseconds_skipped() += span.count();
}

// With --wrap, the linker puts the second of these in place of std::chrono::steady_clock::now().
using Moment = std::chrono::steady_clock::time_point;
Moment true_now() asm("__real__ZNSt6chrono3_V212steady_clock3nowEv");
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker must see it.
Moment shown_now() asm("__wrap__ZNSt6chrono3_V212steady_clock3nowEv");

Moment shown_now() {
  return true_now() + std::chrono::nanoseconds(nanoseconds_skipped());
}

}  // namespace triptych
