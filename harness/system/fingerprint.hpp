#pragma once

#include <string>
#include <string_view>

namespace triptych {

// Eight hexadecimal digits that change with the contents.
std::string fingerprint(std::string_view bytes);

// Thirty-two such digits, for where very many contents must never be mistaken for each other.
std::string long_fingerprint(std::string_view bytes);

}  // namespace triptych
