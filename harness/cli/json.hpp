// Results as JSON, on stdout.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "harness/tables/csv.hpp"

namespace triptych {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 are replaced, and what is not finite is null.
void print_json(const Json& json);

// Converts a cell to a JSON number, boolean or string, or to null if it is empty.
Json typed_json(const std::string& text);
// An object for each row.
void append_rows(const CsvTable& table, Json& array);
void print_rows(const CsvTable& table);
// The inverse of print_rows(). Empty if the text is not an array of objects.
std::vector<Row> parse_json_rows(const std::string& text);

}  // namespace triptych
