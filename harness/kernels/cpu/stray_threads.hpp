// Threads that a kernel has started and left running, whose work belongs to its time.
#pragma once

#include <set>
#include <string>

namespace triptych {

class StrayThreads {
 public:
  // Any thread that exists by now is no stray.
  StrayThreads();

  // Returns once no later thread is running. It costs one system call where there is none.
  void wait() const;

  // Whether there is one, even asleep.
  [[nodiscard]] bool exist() const;

 private:
  std::set<std::string> earlier_;
};

}  // namespace triptych
