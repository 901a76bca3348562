#include "harness/cli/json.hpp"

#include <fmt/core.h>

#include <cmath>

#include "backends/support/text.hpp"
#include "harness/results/rows.hpp"

namespace triptych {

void print_json(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

Json typed_json(const std::string& text) {
  if (text.empty()) return nullptr;
  if (text == "true" || text == "false") return text == "true";
  const std::optional<double> number = to_number(text);
  if (!number) return text;
  const bool whole = *number == std::floor(*number) && std::abs(*number) < 0x1p53;
  return whole ? Json(std::llround(*number)) : Json(*number);
}

void append_rows(const CsvTable& table, Json& array) {
  for (const Row& row : table.rows) {
    Json& object = array.emplace_back(Json::object());
    for (const std::string& column : table.columns) object[column] = typed_json(cell(row, column));
    if (!cell(row, kSamplesColumn).empty() && object.contains(kSamplesColumn)) {
      object[kSamplesColumn] = rounds_in(row);
    }
  }
}

void print_rows(const CsvTable& table) {
  Json array = Json::array();
  append_rows(table, array);
  print_json(array);
}

std::vector<Row> parse_json_rows(const std::string& text) {
  const Json array = Json::parse(text, nullptr, false);
  if (!array.is_array()) return {};
  std::vector<Row> rows;
  for (const Json& object : array) {
    Row& row = rows.emplace_back();
    for (const auto& [column, value] : object.items()) {
      if (!value.is_null())
        row[column] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
  return rows;
}

}  // namespace triptych
