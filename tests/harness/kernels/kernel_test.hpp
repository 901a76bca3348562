// What the tests of kernel files share.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/support.hpp"

namespace triptych {

// The first row of a command's JSON that is for no other stage than `compute`.
inline nlohmann::json compute_row_of(const Finished& finished) {
  for (const nlohmann::json& row :
       nlohmann::json::parse(finished.output.empty() ? "[]" : finished.output)) {
    if (row.value("stage", "compute") == "compute") return row;
  }
  ADD_FAILURE() << finished.complaints;
  return {{"status", ""}, {"note", ""}};
}

inline Path example_path(const std::string& name) {
  return Path(TRIPTYCH_ROOT) / "examples" / name;
}

// Is skipped where the backend cannot run.
class OnEachBackend : public InScratchFolder, public testing::WithParamInterface<Backend> {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    const Finished finished = triptych("run increment --size 1 " + backend_flag());
    if (finished.status != 0) GTEST_SKIP() << finished.complaints;
  }

  static std::string backend_flag() { return "--backend " + to_string(GetParam()); }

  static std::string file_named(const std::string& stem) {
    constexpr std::array kExtensions{".cpp", ".cu", ".comp"};
    return stem + kExtensions.at(static_cast<int>(GetParam()));
  }
};

inline std::string backend_name(const testing::TestParamInfo<Backend>& info) {
  return to_string(info.param);
}

}  // namespace triptych
