#include "harness/cli/saving.hpp"

#include <set>

#include "harness/io/png.hpp"

namespace triptych {
namespace {

class PictureWriter final : public ArrayWriter {
 public:
  PictureWriter(const Path& path, const Problem& problem, std::string picture)
      : problem_(problem),
        picture_(std::move(picture)),
        file_(open_writer(path, problem.output_layout(picture_))) {}

  void append(std::span<const float> batch) override {
    file_->append(problem_.derive(picture_, batch).values());
  }
  void finish() override { file_->finish(); }

 private:
  const Problem& problem_;
  std::string picture_;
  std::unique_ptr<ArrayWriter> file_;
};

// The paths that are read or written so far.
class Claims {
 public:
  explicit Claims(std::vector<Path> inputs) : inputs_(std::move(inputs)) {}

  Path claim(const Path& output) {
    for (const Path& input : inputs_) {
      if (std::error_code unknown; !equivalent(output, input, unknown)) continue;
      throw bad_input(output.string() + ": this would overwrite an input; name another output");
    }
    const Path place = absolute(output).lexically_normal();
    if (!outputs_.insert(place).second)
      throw bad_input(output.string() + ": two outputs have this name");
    return output;
  }

 private:
  std::vector<Path> inputs_;
  std::set<Path> outputs_;
};

}  // namespace

Writers open_writers(const Request& request, const Problem& problem,
                     const std::vector<Path>& inputs) {
  const Layout layout = problem.output_layout(request.algorithm->outputs.front());
  const Compression compression = request.has("compress") ? Compression::zlib : Compression::none;
  Claims claims(inputs);
  Writers writers;
  if (request.has("output")) {
    const Path path = claims.claim(request.flags.text("output"));
    if (const Path data = data_path_for(path, compression); data != path) claims.claim(data);
    if (problem.grey_scale() && extension_of(path) == ".png") {
      for (const Path& image : png_paths(path, layout))
        if (image != path) claims.claim(image);
    }
    writers.push_back(open_writer(path, layout, compression, problem.grey_scale()));
  } else if (request.has("compress")) {
    throw bad_input("--compress needs an output; name one with -o");
  }
  if (request.has("preview")) {
    writers.push_back(open_preview(claims.claim(request.flags.text("preview")), layout));
  }
  for (const PictureSpec& picture : request.algorithm->pictures) {
    if (!request.has(picture.name)) continue;
    const Path path = claims.claim(request.flags.text(picture.name));
    writers.push_back(std::make_unique<PictureWriter>(path, problem, picture.name));
  }
  if (request.settings.has("rate") && !writers.empty()) {
    throw bad_input("--rate only measures; to save a result, give the count that it finds instead");
  }
  return writers;
}

}  // namespace triptych
