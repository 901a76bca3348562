// Named values, held as text in the canonical spelling that Parameter::parse gives them, so that
// equal settings compare equal whether they came from a flag, a study or a CSV file.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "backends/extent.hpp"

namespace triptych {

class Settings {
 public:
  using Values = std::map<std::string, std::string>;

  Settings() = default;
  Settings(std::initializer_list<Values::value_type> values) : values_(values) {}

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] const Values& values() const { return values_; }

  // All of these throw if there is no such setting.
  [[nodiscard]] const std::string& text(const std::string& name) const;
  [[nodiscard]] std::int64_t integer(const std::string& name) const;
  [[nodiscard]] double number(const std::string& name) const;
  [[nodiscard]] bool is_on(const std::string& name) const { return text(name) == "true"; }
  [[nodiscard]] Extent extent(const std::string& name) const;
  // A single side stands for all `count`.
  [[nodiscard]] std::vector<double> sides(const std::string& name, int count) const;

  void set(const std::string& name, std::string text) { values_[name] = std::move(text); }
  void erase(const std::string& name) { values_.erase(name); }

  // These settings, with `overrides` in place of those that both have.
  [[nodiscard]] Settings with(const Settings& overrides) const;
  [[nodiscard]] Settings only(const std::vector<std::string>& names) const;

  bool operator==(const Settings&) const = default;

 private:
  Values values_;
};

// "size=64x64x64 step=0.25"
std::string to_string(const Settings& settings);

}  // namespace triptych
