// Arithmetic on macros, such as "ceil(HEIGHT / ROWS)". It has C's operators, but / does not round
// and ^ is a power. Its functions include ceil, floor, min, max, sqrt and log2.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "algorithms/common/settings.hpp"
#include "backends/error.hpp"

namespace triptych {

// Every error is `bad_input`, and names the place where the expression was written.
class Expression {
 public:
  // `place` is such as "blur/problem.toml: line 12".
  Expression(std::string text, std::string place);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& place() const { return place_; }
  // The macros that it reads.
  [[nodiscard]] std::vector<std::string> names() const;
  // Throws if it reads any other.
  void require_names(const std::vector<std::string>& known) const;

  [[nodiscard]] double value(const Settings& macros) const;
  // Throws unless the value is a whole number, and at least `least`.
  [[nodiscard]] std::int64_t count(const Settings& macros, std::int64_t least = 1) const;

 private:
  struct Parser;
  [[nodiscard]] Error error(const std::string& cause) const;

  std::string text_;
  std::string place_;
  std::shared_ptr<Parser> parser_;
};

}  // namespace triptych
