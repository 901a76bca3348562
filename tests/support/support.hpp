// What many tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/system/file.hpp"
#include "harness/system/process.hpp"

namespace triptych {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The message of the Error that `work` throws, or "no error".
std::string error_of(const std::function<void()>& work);
// The same for reading an array.
std::string error_reading(const Path& path);

const std::vector<Algorithm>& catalogue();

std::vector<float> values_of(const Array& array);
void save_array(const Path& path, const Layout& layout, const std::vector<float>& values);
// The values of a stack as its reader gives them without converting, or none if it cannot.
std::vector<float> uint16_values_in(const Path& path);

// Of the compute stage's rows.
std::vector<std::string> column(const Path& csv, const std::string& name);

// A file under the folder that TRIPTYCH_DATA names, if it is there.
std::optional<Path> real_data(const std::string& name);

// Runs each test in an empty folder of its own, with the user's cache in it as cache/.
class InScratchFolder : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  Path previous_;
  Path folder_;
};

// Of a program that was built beside the tests.
Path program_path(const std::string& name);
// With the programs beside the tests on its PATH.
Finished shell(const std::string& script);
bool is_installed(const std::string& program);
// `arguments` are split at spaces.
Finished run_beside(const std::string& program, const std::string& arguments);
inline Finished triptych(const std::string& arguments) {
  return run_beside("triptych", arguments);
}

}  // namespace triptych
