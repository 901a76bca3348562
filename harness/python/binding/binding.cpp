#include "harness/python/binding/binding.hpp"

#include "algorithms/catalogue.hpp"
#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"

namespace triptych::python {
namespace {

template <class Ndarray>
std::vector<std::int64_t> shape_of(const Ndarray& array) {
  if (array.ndim() == 0) return {1};
  return {array.shape_ptr(), array.shape_ptr() + array.ndim()};
}

template <class Ndarray>
Memory memory_of(const Ndarray& array) {
  return array.device_type() == nb::device::cpu::value ? Memory::host : Memory::cuda;
}

BorrowedArray borrow(const Image& image) {
  const auto& [array, stored_type, spacing] = image;
  Layout layout{.shape = shape_of(array), .spacing = spacing};
  if (array.dtype() == nb::dtype<std::uint16_t>()) {
    const std::span samples(static_cast<const std::uint16_t*>(array.data()), array.size());
    return {layout, samples, stored_type};
  }
  if (array.itemsize() == 2 * sizeof(float)) layout = layout.with_vectors(2, Vectors::complex);
  const ArrayView values(static_cast<const float*>(array.data()), array.nbytes() / sizeof(float),
                         memory_of(array));
  return {layout, values, stored_type};
}

NumberTable copy_table(const Table& table) {
  return {shape_of(table), {table.data(), table.data() + table.size()}};
}

// Anything else between backticks, such as a command, stays as it is.
std::string as_keyword(const std::string& quoted) {
  const std::size_t end = quoted.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
  if (end == std::string::npos) return column_of(quoted);
  if (quoted[end] != '=') return quoted;
  const std::string value = quoted.substr(end + 1);
  return column_of(quoted.substr(0, end)) + "=" + (to_number(value) ? value : '"' + value + '"');
}

}  // namespace

SuppliedInputs::mapped_type to_supplied(const Input& input) {
  if (const auto* image = std::get_if<Image>(&input)) return borrow(*image);
  if (const auto* text = std::get_if<std::string>(&input)) return TableText{*text};
  if (const auto* named = std::get_if<NamedTable>(&input))
    return TableText{named->first, copy_table(named->second)};
  return copy_table(std::get<Table>(input));
}

SuppliedInputs to_supplied(const InputsByName& inputs) {
  SuppliedInputs supplied;
  for (const auto& [name, input] : inputs) supplied.emplace(name, to_supplied(input));
  return supplied;
}

ArrayView<float> view_of(const OutputArray& array) {
  return {static_cast<float*>(array.data()), array.nbytes() / sizeof(float), memory_of(array)};
}

Settings to_settings(const Settings::Values& values) {
  Settings settings;
  for (const auto& [name, text] : values) settings.set(name, text);
  return settings;
}

std::string with_keywords(const std::string& message) {
  std::string spelt;
  std::string_view rest = message;
  for (std::size_t start = rest.find('`'); start != std::string::npos; start = rest.find('`')) {
    const std::size_t end = rest.find('`', start + 1);
    if (end == std::string::npos) break;
    spelt += rest.substr(0, start + 1);
    spelt += as_keyword(std::string(rest.substr(start + 1, end - start - 1))) + '`';
    rest.remove_prefix(end + 1);
  }
  return spelt.append(rest);
}

const std::vector<Algorithm>& catalogue() {
  static const std::vector<Algorithm> algorithms = all_algorithms();
  return algorithms;
}

}  // namespace triptych::python
