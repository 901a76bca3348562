#include "harness/formats/table_writer.hpp"

#include <fmt/format.h>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

class TextWriter final : public ArrayWriter {
 public:
  TextWriter(const Path& path, const std::string& header, std::size_t columns, RowFormat format)
      : file_(path), columns_(columns), format_(std::move(format)) {
    file_.write(header);
  }

  void append(std::span<const float> values) override {
    for (; !values.empty(); values = values.subspan(columns_)) {
      file_.write(format_(values.first(columns_)) + '\n');
    }
  }
  void finish() override { file_.commit(); }

 private:
  OutputFile file_;
  std::size_t columns_;
  RowFormat format_;
};

}  // namespace

std::unique_ptr<ArrayWriter> open_row_writer(const Path& path, const std::string& header,
                                             std::size_t columns, RowFormat format) {
  return std::make_unique<TextWriter>(path, header, columns, std::move(format));
}

std::unique_ptr<ArrayWriter> open_csv_writer(const Path& path,
                                             const std::vector<std::string>& columns) {
  return open_row_writer(
      path, join(columns, ",") + '\n', columns.size(),
      [](std::span<const float> row) { return fmt::format("{}", fmt::join(row, ",")); });
}

}  // namespace triptych
