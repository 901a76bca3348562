// Results as JSON, on stdout.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "harness/tables/csv.hpp"

namespace triptych {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 are replaced, and what is not finite is null.
void print_json(const Json& json);

// Numbers as numbers, true and false as such, and nothing as null.
Json typed_json(const std::string& text);
// An object for each row.
void append_rows(const CsvTable& table, Json& array);
void print_rows(const CsvTable& table);
// The other way. None if the text is not an array of objects.
std::vector<Row> parse_json_rows(const std::string& text);

}  // namespace triptych
