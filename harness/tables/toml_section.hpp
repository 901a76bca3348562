// A TOML table, read key by key. Errors name the line, and a key that is never read is an error.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backends/error.hpp"

namespace triptych {

class TomlSection {
 public:
  static TomlSection parse(const std::string& text);

  // In the order of the file.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] bool has(const std::string& key) const;

  // A string or a number. Without a fallback, the key is required.
  std::string text(const std::string& key, const std::optional<std::string>& fallback = {});
  // A list of strings or numbers, or a single one. Empty if the key is absent.
  std::vector<std::string> texts(const std::string& key);
  // As texts(), but 2.0 keeps its point, as C needs it to.
  std::vector<std::string> literals(const std::string& key);
  std::vector<std::vector<std::string>> lists(const std::string& key);
  std::optional<double> number(const std::string& key);
  bool flag(const std::string& key);
  // Empty if the key is absent.
  TomlSection section(const std::string& key);
  std::vector<TomlSection> sections(const std::string& key);

  // "line 12", of the key or else of this table.
  [[nodiscard]] std::string place(const std::string& key = "") const;
  [[nodiscard]] Error error(const std::string& key, const std::string& message) const;
  void refuse_unread_keys() const;

 private:
  struct Table;
  explicit TomlSection(std::shared_ptr<const Table> table) : table_(std::move(table)) {}

  std::shared_ptr<const Table> table_;
  std::set<std::string> read_;
};

}  // namespace triptych
