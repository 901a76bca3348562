#include "harness/formats/microscopy/star_file.hpp"

#include <fmt/format.h>
#include <strings.h>

#include "backends/support/text.hpp"
#include "harness/formats/microscopy/cif/parser.hpp"

namespace triptych {
namespace {

bool is_star_row(const std::string& line) {
  const std::vector<std::string> words = split_words(line);
  if (words.empty() || words.front().starts_with('_')) return false;
  if (words.size() == 1) return contains(line, '/') || contains(line, '@');
  return !words[1].starts_with('#') && to_lower(words.front()) != "loop_";
}

// RELION leaves file names unquoted, but CIF's grammar rejects non-ASCII text and values that start
// like "data_1/a.mrc" or "$HOME". Such characters pass through the parser as %XX.
std::string percent_encoded(const std::string& text) {
  std::string encoded;
  for (const std::string& line : split(text, '\n')) {
    const std::string_view reserved = is_star_row(line) ? "%$_" : "%$";
    for (const char character : line) {
      const auto byte = static_cast<unsigned char>(character);
      if (byte > '~' || contains(reserved, character)) {
        encoded += fmt::format("%{:02x}", byte);
      } else {
        encoded += character;
      }
    }
    encoded += '\n';
  }
  return encoded;
}

std::string percent_decoded(std::string text) {
  for (auto at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1)) {
    text.replace(at, 3, 1, static_cast<char>(std::stoi(text.substr(at + 1, 2), nullptr, 16)));
  }
  return text;
}

std::vector<CifTable> parse_star(const Path& path) {
  const std::string text = percent_encoded(read_text(path));
  try {
    return parse_cif(text, path);
  } catch (const std::runtime_error& error) {
    throw bad_input(fmt::format("{}; this is not a whole STAR file", error.what()));
  }
}

StarTable decoded_table(CifTable table) {
  for (std::string& tag : table.tags) tag = percent_decoded(std::move(tag));
  for (std::string& value : table.values) value = percent_decoded(std::move(value));
  return {percent_decoded(table.block), std::move(table.tags), std::move(table.values),
          !table.is_loop};
}

}  // namespace

std::optional<std::size_t> StarTable::column(const std::string& label) const {
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (strcasecmp(labels[i].c_str(), label.c_str()) == 0) return i;
  }
  return std::nullopt;
}

std::string StarTable::text(std::size_t row, const std::string& label) const {
  const std::optional<std::size_t> place = column(label);
  if (!place) throw bad_input(fmt::format("data_{} has no {}", name, label));
  return unquoted_cif(cells.at(row * labels.size() + *place));
}

double StarTable::number(std::size_t row, const std::string& label) const {
  const std::string cell = text(row, label);
  if (const std::optional<double> value = to_number(cell)) return *value;
  throw bad_input(
      fmt::format("in row {} of data_{}, {} is '{}', and no number", row + 1, name, label, cell));
}

bool is_star(const Path& path) {
  return extension_of(path) == ".star";
}

std::vector<StarTable> read_star_tables(const Path& path) {
  std::vector<StarTable> tables;
  for (CifTable& table : parse_star(path)) tables.push_back(decoded_table(std::move(table)));
  return tables;
}

std::string star_cell(const std::string& text) {
  return split_words(text).size() > 1 ? '"' + text + '"' : text;
}

std::string star_heading(const std::string& name, const std::vector<std::string>& labels) {
  std::string text = fmt::format("\ndata_{}\n\nloop_\n", name);
  int number = 0;
  for (const std::string& label : labels) text += fmt::format("{} #{}\n", label, ++number);
  return text;
}

std::string to_string(const StarTable& table) {
  if (table.is_list) {
    std::string text = fmt::format("\ndata_{}\n\n", table.name);
    for (std::size_t i = 0; i < table.labels.size(); ++i) {
      text += fmt::format("{} {}\n", table.labels[i], table.cells[i]);
    }
    return text;
  }
  std::string text = star_heading(table.name, table.labels);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    text += fmt::format("{}\n", fmt::join(table.row(row), " "));
  }
  return text;
}

}  // namespace triptych
