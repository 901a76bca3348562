// The rows of one sweep or study, by case.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/system/file.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

class ResultTable {
 public:
  explicit ResultTable(std::vector<std::string> columns) : columns_(std::move(columns)) {}
  // Throws `bad_input` if the file is not one of results.
  static ResultTable read(const Path& path);

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  // Each is the rows of one case.
  [[nodiscard]] const std::vector<std::vector<Row>>& cases() const { return cases_; }
  // Null if the case is not here.
  [[nodiscard]] const std::vector<Row>* find(const Row& identity) const;

  // Stores the rows of one case, replacing any earlier ones.
  void put(std::vector<Row> rows);
  // Removes each case whose first row satisfies `predicate`.
  void erase_if(const std::function<bool(const Row&)>& predicate);
  // Moves these cases to the end, in this order. Any that is not here is passed over.
  void move_to_end(const std::vector<Row>& identities);
  [[nodiscard]] std::vector<Row> rows() const;
  // As CSV.
  [[nodiscard]] std::string text() const;

 private:
  // The index of the case, which is added if it is new.
  std::size_t position_of(const Row& identity);
  void append(std::size_t position, Row row);

  std::vector<std::string> columns_;
  std::vector<std::vector<Row>> cases_;
  std::vector<std::string> texts_;  // each case's CSV, cached since a sweep saves after every case
  std::map<std::string, std::size_t> positions_;
};

}  // namespace triptych
