#include "harness/tables/toml_section.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "backends/support/text.hpp"

namespace triptych {

// Copies of toml++'s nodes lose their line numbers, so sections point into the document.
struct TomlSection::Table {
  std::shared_ptr<const toml::table> document;
  const toml::table* values;
};

namespace {

std::string line_of(const toml::source_region& source) {
  return fmt::format("line {}", std::max<toml::source_index>(1, source.begin.line));
}

Error misplaced(const toml::node& node, const std::string& key, const std::string& kind) {
  return bad_input(fmt::format("{}: '{}' takes {}", line_of(node.source()), key, kind));
}

std::string scalar_text(const toml::node& node, const std::string& key) {
  if (node.is_string()) return node.value_or(std::string());
  if (node.is_number()) return format_number(node.value_or(0.0));
  if (node.is_boolean()) return node.value_or(false) ? "true" : "false";
  throw misplaced(node, key, "a string or a number");
}

std::vector<std::string> scalar_texts(const toml::node& node, const std::string& key) {
  if (!node.is_array()) return {scalar_text(node, key)};
  std::vector<std::string> texts;
  for (const toml::node& item : *node.as_array()) texts.push_back(scalar_text(item, key));
  return texts;
}

}  // namespace

TomlSection TomlSection::parse(const std::string& text) {
  // toml++ limits how deep brackets nest, but takes a frame of the stack for each dot of a key.
  constexpr std::int64_t kMaxDots = 5000;
  if (std::ranges::count(text, '.') > kMaxDots) {
    throw bad_input(fmt::format(
        "it has more than {} dots, the limit; write a long list as a range, FIRST:LAST:STEP",
        kMaxDots));
  }
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text));
    return TomlSection(std::make_shared<const Table>(Table{document, document.get()}));
  } catch (const toml::parse_error& error) {
    throw bad_input(fmt::format("{}: {}", line_of(error.source()), error.description()));
  }
}

std::vector<std::string> TomlSection::keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, value] : *table_->values) keys.emplace_back(key.str());
  const auto position = [&](const std::string& key) {
    const toml::source_position begin = table_->values->get(key)->source().begin;
    return std::pair(begin.line, begin.column);
  };
  std::ranges::sort(keys, {}, position);
  return keys;
}

bool TomlSection::has(const std::string& key) const {
  return table_->values->contains(key);
}

std::string TomlSection::text(const std::string& key, const std::optional<std::string>& fallback) {
  read_.insert(key);
  if (has(key)) return scalar_text(*table_->values->get(key), key);
  if (fallback) return *fallback;
  throw error(key, fmt::format("the key '{}' is missing", key));
}

std::vector<std::string> TomlSection::texts(const std::string& key) {
  read_.insert(key);
  return has(key) ? scalar_texts(*table_->values->get(key), key) : std::vector<std::string>{};
}

std::vector<std::string> TomlSection::literals(const std::string& key) {
  std::vector<std::string> all = texts(key);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const toml::node& node = *table_->values->get(key);
    const toml::node& item = node.is_array() ? *node.as_array()->get(i) : node;
    if (item.is_integer()) all[i] = std::to_string(item.value_or(std::int64_t{0}));
    if (item.is_floating_point() && all[i].find_first_of(".en") == std::string::npos)
      all[i] += ".0";
  }
  return all;
}

std::vector<std::vector<std::string>> TomlSection::lists(const std::string& key) {
  read_.insert(key);
  if (!has(key)) return {};
  const toml::node& node = *table_->values->get(key);
  if (!node.is_homogeneous(toml::node_type::array) || !node.is_array()) return {texts(key)};
  std::vector<std::vector<std::string>> lists;
  for (const toml::node& list : *node.as_array()) lists.push_back(scalar_texts(list, key));
  return lists;
}

std::optional<double> TomlSection::number(const std::string& key) {
  const std::string written = text(key, "");
  if (!has(key)) return std::nullopt;
  return within(place(key), [&] { return parse_number(written); });
}

bool TomlSection::flag(const std::string& key) {
  read_.insert(key);
  if (!has(key)) return false;
  const toml::node& node = *table_->values->get(key);
  if (!node.is_boolean()) throw misplaced(node, key, "true or false");
  return node.value_or(false);
}

TomlSection TomlSection::section(const std::string& key) {
  read_.insert(key);
  if (!has(key)) return parse("");
  const toml::node& node = *table_->values->get(key);
  if (!node.is_table()) throw misplaced(node, key, "a table");
  return TomlSection(std::make_shared<const Table>(Table{table_->document, node.as_table()}));
}

std::vector<TomlSection> TomlSection::sections(const std::string& key) {
  read_.insert(key);
  if (!has(key)) return {};
  const toml::node& node = *table_->values->get(key);
  if (!node.is_array_of_tables()) throw misplaced(node, key, "tables, each under [[" + key + "]]");
  std::vector<TomlSection> sections;
  for (const toml::node& item : *node.as_array()) {
    const Table table{table_->document, item.as_table()};
    sections.push_back(TomlSection(std::make_shared<const Table>(table)));
  }
  return sections;
}

std::string TomlSection::place(const std::string& key) const {
  return line_of(has(key) ? table_->values->get(key)->source() : table_->values->source());
}

Error TomlSection::error(const std::string& key, const std::string& message) const {
  return bad_input(place(key) + ": " + message);
}

void TomlSection::refuse_unread_keys() const {
  for (const std::string& key : keys()) {
    if (read_.contains(key)) continue;
    throw error(
        key, fmt::format("there is no key '{}' here; choose from {}", key, fmt::join(read_, ", ")));
  }
}

}  // namespace triptych
