#pragma once

#include <string>
#include <string_view>

namespace triptych {

// Eight hexadecimal digits that change with the contents.
std::string fingerprint(std::string_view bytes);

// The same, of contents that come in pieces.
class Fingerprinter {
 public:
  void add(std::string_view bytes);
  [[nodiscard]] std::string digits() const;

 private:
  unsigned long checksum_ = 0;
};

// Thirty-two such digits, for where very many contents must never be mistaken for each other.
std::string long_fingerprint(std::string_view bytes);

}  // namespace triptych
