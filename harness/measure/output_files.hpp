// The files that a run's outputs and pictures are saved to.
#pragma once

#include <map>
#include <string>

#include "algorithms/algorithm.hpp"
#include "harness/formats/array_file.hpp"

namespace triptych {

// An empty path asks for no file.
struct OutputFiles {
  std::string output;  // the main output
  bool compress = false;
  std::string preview;
  std::map<std::string, std::string> pictures;  // by the picture's name

  [[nodiscard]] bool is_empty() const {
    return output.empty() && preview.empty() && pictures.empty();
  }
};

class OutputWriters {
 public:
  // Making synthetic inputs takes time, so they are asked for only if a writer needs them.
  using InputSource = std::function<Inputs()>;

  // Throws at once if a file cannot be written, or is among the `files_read`.
  OutputWriters(const Algorithm& algorithm, std::shared_ptr<const Problem> problem,
                const OutputFiles& files, const InputSource& inputs,
                const std::vector<Path>& files_read);

  void append(const std::string& output, std::span<const float> values) const;
  // The files appear only now.
  void commit() const;

 private:
  std::shared_ptr<const Problem> problem_;                            // kept alive for the writers
  std::multimap<std::string, std::unique_ptr<ArrayWriter>> writers_;  // by output name
};

}  // namespace triptych
