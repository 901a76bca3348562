#include "tests/faulty/skipping_clock.hpp"

#include <atomic>

namespace triptych {
namespace {

std::atomic<std::chrono::nanoseconds::rep>& nanoseconds_skipped() {
  static std::atomic<std::chrono::nanoseconds::rep> count = 0;
  return count;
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
