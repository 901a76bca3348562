// The values that a caller supplies in place of an algorithm's input files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "algorithms/common/input_spec.hpp"
#include "backends/device.hpp"

namespace triptych {

// Values that stay the caller's, and are never changed.
struct BorrowedArray {
  Layout layout;
  std::variant<ArrayView<const float>, std::span<const std::uint16_t>> values;
  std::string stored_type;  // in which the caller had them: "int32"

  [[nodiscard]] Memory memory() const {
    const auto* floats = std::get_if<ArrayView<const float>>(&values);
    return floats != nullptr ? floats->memory() : Memory::host;
  }
};

// A table whose columns have names, as a text file would have it.
struct TableText {
  std::string text;
  std::optional<NumberTable> rows;  // If they are all numbers, `text` may be only the header.
};

using SuppliedInputs = std::map<std::string, std::variant<BorrowedArray, NumberTable, TableText>>;

// `given`, with each supplied input's own name where a file's path would stand.
Settings with_names_of(const SuppliedInputs& supplied, Settings given);

// Checks and calibrates a supplied input as its file would be, and puts it into `inputs`. A raw one
// goes to the `device` first, if there is one. Returns warnings.
std::vector<std::string> take_supplied(const InputSpec& input,
                                       const SuppliedInputs::mapped_type& supplied,
                                       const Settings& given, Inputs& inputs,
                                       const Device* device = nullptr);

}  // namespace triptych
