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
class Claims {
 public:
  explicit Claims(std::vector<Path> inputs) : inputs_(std::move(inputs)) {}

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

// Null if the output is no table, or the path is not named as one.
std::unique_ptr<ArrayWriter> open_table(const Path& path, const ResultColumns& table,
                                        const Settings& settings, const InputSource& inputs) {
  if (table.columns.empty()) return nullptr;
  if (extension_of(path) == ".csv") return open_csv_writer(path, table.columns);
  if (extension_of(path) == ".npy") return nullptr;
  if (extension_of(path) != ".star") {
    throw bad_input(path.string() + ": this result is a table, for a .csv, .star or .npy file");
  }
  return open_star_writer(path, table.columns, settings, inputs().layout(table.input));
}

std::unique_ptr<ArrayWriter> open_output(const Request& request, const Problem& problem,
                                         const InputSource& inputs, Claims& claims) {
  const Algorithm& algorithm = *request.algorithm;
  const Path path = claims.claim(request.flags.text("output"));
  const Compression compression = request.has("compress") ? Compression::zlib : Compression::none;
  if (compression != Compression::none && !algorithm.table.columns.empty()) {
    throw bad_input("--compress is for images, and this result is a table");
  }
  if (auto table = open_table(path, algorithm.table, problem.settings(), inputs)) return table;
  const Layout layout = problem.output_layout(algorithm.outputs.front());
  claims.claim_companion(path, compression);
  const GreyScale grey = problem.grey_scale(algorithm.outputs.front());
  if (grey && extension_of(path) == ".png") {
    for (const Path& image : png_paths(path, layout)) {
      if (image != path) claims.claim(image);
    }
  }
  return open_writer(path, layout, compression, grey);
}

}  // namespace

Writers open_writers(const Request& request, const Problem& problem, const InputSource& inputs,
                     const std::vector<Path>& files_read) {
  const std::string& main = request.algorithm->outputs.front();
  Claims claims(files_read);
  Writers writers;
  if (request.has("output")) {
    writers.emplace(main, open_output(request, problem, inputs, claims));
  } else if (request.has("compress")) {
    throw bad_input("--compress needs an output; name one with -o");
  }
  if (request.has("preview")) {
    writers.emplace(main, open_preview(claims.claim(request.flags.text("preview")),
                                       problem.output_layout(main)));
  }
  for (const PictureSpec& picture : request.algorithm->pictures) {
    if (!request.has(picture.name)) continue;
    const Path path = claims.claim(request.flags.text(picture.name));
    claims.claim_companion(path, Compression::none);
    const GreyScale grey =
        extension_of(path) == ".png" ? problem.grey_scale(picture.name) : nullptr;
    auto file = open_writer(path, problem.output_layout(picture.name), Compression::none, grey);
    if (contains(request.algorithm->outputs, picture.name)) {
      writers.emplace(picture.name, std::move(file));
    } else {
      auto deriver = problem.make_deriver(picture.name, inputs());
      writers.emplace(main, std::make_unique<PictureWriter>(std::move(deriver), std::move(file)));
    }
  }
  if (request.settings.has("rate") && !writers.empty()) {
    throw bad_input("--rate only measures; to save a result, give the count that it finds instead");
  }
  return writers;
}

}  // namespace triptych
