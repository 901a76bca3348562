#include "harness/measure/output_files.hpp"

#include <set>

#include "backends/support/text.hpp"
#include "harness/formats/images/png.hpp"
#include "harness/formats/microscopy/star_writer.hpp"
#include "harness/formats/table_writer.hpp"

namespace triptych {
namespace {

class PictureWriter final : public ArrayWriter {
 public:
  PictureWriter(std::unique_ptr<Deriver> deriver, std::unique_ptr<ArrayWriter> file)
      : deriver_(std::move(deriver)), file_(std::move(file)) {}

  void append(std::span<const float> batch) override { deriver_->take(batch, to_file()); }

  void finish() override {
    deriver_->finish(to_file());
    file_->finish();
  }

 private:
  Deriver::Emit to_file() { return std::bind_front(&ArrayWriter::append, file_.get()); }

  std::unique_ptr<Deriver> deriver_;
  std::unique_ptr<ArrayWriter> file_;
};

// The paths that are read or written so far.
class PathsInUse {
 public:
  explicit PathsInUse(std::vector<Path> inputs) : inputs_(std::move(inputs)) {}

  Path claim(const Path& output) {
    for (const Path& input : inputs_) require_other_file(output, input);
    if (!outputs_.insert(follow_links(output)).second)
      throw bad_input(output.string() + ": two outputs have this name");
    return output;
  }

  void claim_companion(const Path& output, Compression compression) {
    if (const Path second = companion_of(output, compression); second != output) claim(second);
  }

 private:
  std::vector<Path> inputs_;
  std::set<Path> outputs_;
};

// Null if the output is not a table, or is saved as a plain .npy array.
std::unique_ptr<ArrayWriter> open_table(const Path& path, const ResultColumns& table,
                                        const Problem& problem,
                                        const OutputWriters::InputSource& inputs) {
  if (table.columns.empty()) return nullptr;
  if (extension_of(path) == ".csv") return open_csv_writer(path, table.columns);
  if (extension_of(path) == ".npy") return nullptr;
  if (extension_of(path) != ".star") {
    throw bad_input(path.string() + ": this result is a table, for a .csv, .star or .npy file");
  }
  const Inputs all = inputs();
  const std::optional<ImageColumns> columns = problem.image_columns(all);
  if (!columns) throw bad_input(path.string() + ": STAR has no labels for this table; use .csv");
  const Settings& settings = problem.settings();
  const ListedInput images{settings.has(table.input) ? settings.text(table.input) : "",
                           all.layout(table.input)};
  return open_star_writer(path, images, *columns, table.columns.size());
}

std::unique_ptr<ArrayWriter> open_main_output(const Algorithm& algorithm, const Problem& problem,
                                              const OutputFiles& files,
                                              const OutputWriters::InputSource& inputs,
                                              PathsInUse& paths) {
  const Path path = paths.claim(files.output);
  if (files.compress && !algorithm.table.columns.empty()) {
    throw bad_input("`compress` is for images, and this result is a table");
  }
  if (auto table = open_table(path, algorithm.table, problem, inputs)) return table;

  const Compression compression = files.compress ? Compression::zlib : Compression::none;
  const Layout layout = problem.output_layout(algorithm.outputs.front());
  paths.claim_companion(path, compression);
  const GreyScale grey = problem.grey_scale(algorithm.outputs.front());
  if (grey && extension_of(path) == ".png") {
    for (const Path& image : png_paths(path, layout)) {
      if (image != path) paths.claim(image);
    }
  }
  return open_writer(path, layout, compression, grey);
}

std::unique_ptr<ArrayWriter> open_picture(const Problem& problem, const std::string& picture,
                                          const Path& path, PathsInUse& paths) {
  paths.claim_companion(paths.claim(path), Compression::none);
  const GreyScale grey = extension_of(path) == ".png" ? problem.grey_scale(picture) : nullptr;
  return open_writer(path, problem.output_layout(picture), Compression::none, grey);
}

}  // namespace

OutputWriters::OutputWriters(const Algorithm& algorithm, std::shared_ptr<const Problem> problem,
                             const OutputFiles& files, const InputSource& inputs,
                             const std::vector<Path>& files_read)
    : problem_(std::move(problem)) {
  const std::string& main = algorithm.outputs.front();
  PathsInUse paths(files_read);
  if (!files.output.empty()) {
    writers_.emplace(main, open_main_output(algorithm, *problem_, files, inputs, paths));
  }
  if (!files.preview.empty()) {
    writers_.emplace(main, open_preview(paths.claim(files.preview), problem_->output_layout(main)));
  }
  for (const auto& [picture, path] : files.pictures) {
    auto file = open_picture(*problem_, picture, path, paths);
    if (contains(algorithm.outputs, picture)) {
      writers_.emplace(picture, std::move(file));
    } else {
      auto deriver = problem_->make_deriver(picture, inputs());
      writers_.emplace(main, std::make_unique<PictureWriter>(std::move(deriver), std::move(file)));
    }
  }
}

void OutputWriters::append(const std::string& output, std::span<const float> values) const {
  for (const auto& [taken, writer] : writers_) {
    if (taken == output) writer->append(values);
  }
}

void OutputWriters::commit() const {
  for (const auto& [output, writer] : writers_) writer->finish();
}

}  // namespace triptych
