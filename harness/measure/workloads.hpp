// Problems with their inputs and reference results, made once for all the cases that share them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/io/file.hpp"

namespace triptych {

struct Workload {
  std::shared_ptr<const Problem> problem;
  Inputs inputs;
  std::shared_ptr<Check> check;
  std::shared_ptr<const Workload> stand_in;  // see Problem::make_stand_in
};

class Workloads {
 public:
  // Reads the files that `given` names, and makes nothing else. Throws `bad_input`.
  std::shared_ptr<const Problem> pose(const Algorithm& algorithm, const Settings& given);
  Inputs read_files(const Algorithm& algorithm, const Settings& given);
  // Those files, and synthetic data for the rest.
  Inputs inputs_of(const Algorithm& algorithm, const Settings& given, const Problem& problem);
  Workload load(const Algorithm& algorithm, const Settings& given);

  // About the files and problems posed since the last call. None comes twice.
  std::vector<std::string> take_warnings();
  [[nodiscard]] const std::vector<Path>& paths_read() const { return paths_read_; }

 private:
  // The latest array of an input, and the file or settings that it came from.
  struct Held {
    std::string origin;
    std::shared_ptr<const Array> array;
  };

  struct Checks {
    std::shared_ptr<Check> own;
    std::shared_ptr<const Workload> stand_in;
  };

  std::shared_ptr<const Array> hold(const std::string& input, const std::string& origin,
                                    const std::function<Array()>& make);
  Array array_from(const InputSpec& input, const std::string& path);
  Array calibrated(const InputSpec& input, const Settings& given, const Inputs& files);
  void require_apart(const std::string& input, const std::string& other,
                     const Settings& given) const;
  // Null for a file that can only be read whole.
  std::shared_ptr<const Sequence> sequence_from(const std::string& path);
  NumberTable table_from(const InputSpec& input, const std::string& path);
  void note_file(const std::string& path, const std::vector<std::string>& warnings);

  std::map<std::string, Held> held_;
  // By input and path.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const NumberTable>> tables_;
  std::map<std::string, std::shared_ptr<const Sequence>> sequences_;  // by path
  std::vector<Path> paths_read_;
  std::map<std::string, std::vector<Path>> data_paths_;  // of each array, by the path that named it
  std::map<std::string, std::string> dtypes_;            // likewise
  std::map<std::string, Checks> checks_;
  std::vector<std::string> warnings_;
  std::size_t warnings_taken_ = 0;
};

// All that the values of an input from a file depend on: "scan with flat=f.tif".
std::string origin_of(const InputSpec& input, const Settings& given);

// The position of the first value that is NaN or infinite, or the count if there is none.
std::int64_t first_not_finite(std::span<const float> values);

}  // namespace triptych
