// A sleep that takes no time, and that a busy machine cannot prolong. The program that links this
// has a steady clock that can be set forward.
#pragma once

#include <chrono>

namespace triptych {

void skip_time(std::chrono::nanoseconds span);

}  // namespace triptych
