// The files that settings name as an algorithm's inputs, each read once.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/cases/direct_uploads.hpp"
#include "harness/cases/latest_arrays.hpp"
#include "harness/cases/supplied_inputs.hpp"
#include "harness/system/file.hpp"

namespace triptych {

class InputFiles {
 public:
  // Throws `bad_input`.
  Inputs read(const Algorithm& algorithm, const Settings& given,
              const SuppliedInputs& supplied = {});

  // From now on, raw inputs go straight to this CUDA device if they fit. Null keeps them on the
  // host.
  void upload_directly_to(const Device* device);

  // These cover every file read so far.
  [[nodiscard]] const std::vector<Path>& paths_read() const { return paths_read_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void add_images(const InputSpec& input, const Settings& given, Inputs& files);
  Array array_from(const InputSpec& input, const Settings& given, const Inputs& earlier);
  // Nothing unless the file fits the device, and can be read image by image.
  std::optional<DirectUpload> upload_if_it_fits(const InputSpec& input, const Settings& given,
                                                const Inputs& earlier);
  // Null unless the file would take most of the free memory, and can be read image by image.
  std::shared_ptr<const Sequence> open_if_too_large(const InputSpec& input, const Settings& given,
                                                    const Inputs& earlier);
  template <class File>
  void note_images(const InputSpec& input, const File& file, const Settings& given,
                   const Inputs& earlier);
  void require_separate_files(const std::string& input, const std::string& other,
                              const Settings& given) const;
  // Null for a file that can only be read whole.
  std::shared_ptr<const Sequence> sequence_from(const std::string& path);
  // The input itself, or what its file says of each image. Null if there is neither.
  std::shared_ptr<const NumberTable> table_from(const InputSpec& input, const std::string& path);
  void note_file(const std::string& path, const std::vector<std::string>& warnings);

  const Device* device_ = nullptr;
  std::map<std::string, std::optional<DirectUpload>> uploads_;  // by origin
  LatestArrays arrays_;
  // By input and path.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const NumberTable>> tables_;
  std::map<std::string, std::shared_ptr<const Sequence>> sequences_;  // by path
  std::map<std::string, std::shared_ptr<const Sequence>> too_large_;  // by origin
  std::vector<Path> paths_read_;
  std::map<std::string, std::vector<Path>> data_paths_;  // of each array, by the path that named it
  std::map<std::string, std::string> dtypes_;            // likewise
  std::vector<std::string> warnings_;
};

// A hash of one input's values and shape.
std::string fingerprint_of(const Inputs& inputs, const InputSpec& input);

// The file of an input, and its calibration files: "scan with flat=f.tif".
std::string origin_of(const InputSpec& input, const Settings& given);

}  // namespace triptych
