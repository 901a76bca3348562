// The temporary name of a file that is still being written.
#pragma once

#include <atomic>
#include <filesystem>
#include <string>

#include "backends/support/owner.hpp"

namespace triptych {

// A hidden name that no other process uses. A file of that name is removed when this object is
// destroyed, or else when the process exits or is ended by a signal that can be caught.
class DraftName : public Interface {
 public:
  explicit DraftName(const std::filesystem::path& folder);
  ~DraftName() override;

  [[nodiscard]] const char* c_str() const { return path_.c_str(); }

 private:
  std::string path_;
  std::atomic<char*>* slot_ = nullptr;
};

}  // namespace triptych
