#pragma once

#include <string>
#include <string_view>

namespace triptych {

// Eight hexadecimal digits that change with the contents.
std::string fingerprint(std::string_view bytes);

}  // namespace triptych
