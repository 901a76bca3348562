#include "harness/cases/supplied_inputs.hpp"

#include "backends/support/stopwatch.hpp"
#include "harness/cases/direct_uploads.hpp"
#include "harness/formats/binary/samples.hpp"
#include "harness/tables/number_table.hpp"

namespace triptych {
namespace {

void copy_into(Array& array, const BorrowedArray& borrowed) {
  std::visit([&](const auto& values) { copy_values(values, array.view()); }, borrowed.values);
}

// Floats are not copied.
Array as_floats(const BorrowedArray& borrowed) {
  if (const auto* floats = std::get_if<ArrayView<const float>>(&borrowed.values))
    return Array::borrow_read_only(borrowed.layout, *floats);
  Array array(borrowed.layout);
  copy_into(array, borrowed);
  return array;
}

Array upload(const BorrowedArray& borrowed, double& ms) {
  Array array(borrowed.layout, Memory::cuda);
  const Stopwatch stopwatch;
  copy_into(array, borrowed);
  ms = stopwatch.ms();
  return array;
}

std::vector<std::string> take_array(const InputSpec& input, const BorrowedArray& borrowed,
                                    const Settings& given, Inputs& inputs, const Device* device) {
  const bool uploads = borrowed.memory() == Memory::host && device != nullptr &&
                       input.is_raw_with(given) && fits_beside_engine(borrowed.layout, *device);
  inputs.direct_upload_ms.erase(input.name);
  Array array =
      uploads ? upload(borrowed, inputs.direct_upload_ms[input.name]) : as_floats(borrowed);
  std::vector<std::string> warnings =
      prepare_input(input, array, borrowed.stored_type, given, inputs);
  inputs.arrays[input.name] = std::make_shared<Array>(std::move(array));
  inputs.integer_types.erase(input.name);
  if (integer_type(borrowed.stored_type)) inputs.integer_types[input.name] = borrowed.stored_type;
  return warnings;
}

TableFile table_of(const InputSpec& input, const SuppliedInputs::mapped_type& supplied) {
  if (const auto* table = std::get_if<NumberTable>(&supplied)) return {*table, {}};
  return within(input.name, [&] {
    const auto& [text, rows] = std::get<TableText>(supplied);
    return rows ? under_header(text, *rows, input.columns)
                : parse_number_table(text, input.columns);
  });
}

}  // namespace

Settings with_names_of(const SuppliedInputs& supplied, Settings given) {
  for (const auto& [name, values] : supplied) given.set(name, name);
  return given;
}

std::vector<std::string> take_supplied(const InputSpec& input,
                                       const SuppliedInputs::mapped_type& supplied,
                                       const Settings& given, Inputs& inputs,
                                       const Device* device) {
  if (const auto* array = std::get_if<BorrowedArray>(&supplied))
    return take_array(input, *array, given, inputs, device);
  auto [table, warnings] = table_of(input, supplied);
  require_finite(input.name, table);
  inputs.tables[input.name] = std::make_shared<NumberTable>(std::move(table));
  return warnings;
}

}  // namespace triptych
