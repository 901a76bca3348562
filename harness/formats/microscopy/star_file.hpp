// The tables of a STAR file, as RELION writes them. gemmi parses it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/system/file.hpp"

namespace triptych {

struct StarTable {
  std::string name;                 // what follows "data_"
  std::vector<std::string> labels;  // such as "_rlnImageName"
  std::vector<std::string> cells;   // row by row, as they are written, with any quotes
  bool is_list = false;             // of single values, which make one row

  [[nodiscard]] std::size_t rows() const {
    return labels.empty() ? 0 : cells.size() / labels.size();
  }
  [[nodiscard]] std::span<const std::string> row(std::size_t index) const {
    return std::span(cells).subspan(index * labels.size(), labels.size());
  }
  // Labels are case-insensitive.
  [[nodiscard]] std::optional<std::size_t> column(const std::string& label) const;
  [[nodiscard]] bool has(const std::string& label) const { return column(label).has_value(); }

  // Both throw `bad_input`, naming the label. A text comes without its quotes.
  [[nodiscard]] std::string text(std::size_t row, const std::string& label) const;
  [[nodiscard]] double number(std::size_t row, const std::string& label) const;
};

bool is_star(const Path& path);

// Throws `bad_input`.
std::vector<StarTable> read_star_tables(const Path& path);

// `text` as a cell, quoted if it has spaces.
std::string star_cell(const std::string& text);
// The lines before a table's rows.
std::string star_heading(const std::string& name, const std::vector<std::string>& labels);
std::string to_string(const StarTable& table);

}  // namespace triptych
