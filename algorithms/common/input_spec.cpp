#include "algorithms/common/input_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "algorithms/element_check.hpp"

namespace triptych {
namespace {

Error not_finite(const std::string& name, std::int64_t offset,
                 const std::vector<std::int64_t>& shape, double value) {
  return bad_input(fmt::format("{}: the value at {} is {}; every value must be a finite float32",
                               name, format_position(offset, shape), value));
}

void require_finite_from(const std::string& name, const Layout& layout, std::int64_t offset,
                         std::span<const float> values) {
  const std::int64_t at = first_not_finite(values);
  if (at == std::ssize(values)) return;
  if (layout.vectors != Vectors::complex)
    throw not_finite(name, offset + at, layout.shape, values[at]);
  throw not_finite(name, (offset + at) / 2, layout.without_vectors().shape, values[at]);
}

void require_finite_when_read(const std::string& name, Sequence& sequence) {
  sequence.read = [name, unchecked = sequence](std::int64_t first, std::span<float> images) {
    unchecked.read(first, images);
    require_finite_from(name, unchecked.layout, first * unchecked.layout.item_size(), images);
  };
}

void refuse_infinity(const std::string& name, const Array& array) {
  const std::span<const float> values = array.values();
  const auto found = std::ranges::find_if(values, [](float value) { return std::isinf(value); });
  if (found == values.end()) return;
  throw not_finite(name, found - values.begin(), array.layout().shape, *found);
}

bool may_be_infinite(const std::string& stored_type) {
  return !stored_type.starts_with("int") && !stored_type.starts_with("uint");
}

// An array on a device is searched on the host only if it has something to find.
void require_numbers(const InputSpec& input, const std::string& name, const Array& array) {
  const bool is_on_device = array.view().memory() != Memory::host;
  if (is_on_device && std::isfinite(range_of_values(array.view()).sum_of_squares)) return;
  if (input.takes_nan) {
    refuse_infinity(name, array);
  } else {
    require_finite_from(name, array.layout(), 0, array.values());
  }
}

void require_kind(const InputSpec& input, const std::string& name, const Layout& layout,
                  const std::string& stored_type) {
  if (input.is_complex == (layout.vectors == Vectors::complex)) return;
  throw bad_input(fmt::format("{}: its values are {}, and `{}` takes {}", name, stored_type,
                              input.name,
                              input.is_complex ? "complex ones, from .npy or .cfl" : "real ones"));
}

// Shear does not matter for a sequence, whose images are processed one by one.
std::vector<std::string> check_unheeded_geometry(const InputSpec& input, const std::string& name,
                                                 const Layout& layout) {
  if (layout.vectors != Vectors::none && layout.vectors != Vectors::complex) {
    throw bad_input(fmt::format("{}: it has {} channels, and this input takes images of one", name,
                                layout.shape.back()));
  }
  if (!layout.placement || !layout.placement->is_turned()) return {};
  if (input.kind != InputSpec::Kind::sequence && layout.extent().z > 1 &&
      layout.placement->is_sheared()) {
    throw bad_input(name + ": it is sheared, as by a tilted gantry; resample it to right angles");
  }
  return {"its orientation is not applied: the axes are taken as stored"};
}

// In a file that does not mark vectors, a last axis of 2 or 3 may hold a field's components.
void drop_spare_axes(const InputSpec& input, Array& array) {
  const Layout& layout = array.layout();
  const bool may_be_field = input.heeds_geometry && layout.spacing.empty() &&
                            (layout.extent().x == 2 || layout.extent().x == 3);
  if (!may_be_field) array.reshape(layout.without_spare_axes());
}

void scale_levels(Array& array, const std::string& stored_type, double full_scale) {
  if (stored_type != "uint8" && stored_type != "uint16") return;
  const double per_level = full_scale / (stored_type == "uint8" ? 256 : 65536);
  for (float& value : array.values()) value = static_cast<float>(value * per_level);
}

}  // namespace

std::vector<std::string> prepare_input(const InputSpec& input, Array& array,
                                       const std::string& stored_type, const Settings& given,
                                       const Inputs& earlier) {
  const std::string& name = given.text(input.name);
  require_kind(input, name, array.layout(), stored_type);
  if (may_be_infinite(stored_type)) require_numbers(input, name, array);
  drop_spare_axes(input, array);

  std::vector<std::string> warnings;
  if (!input.heeds_geometry) warnings = check_unheeded_geometry(input, name, array.layout());
  if (input.full_scale > 0) scale_levels(array, stored_type, input.full_scale);
  if (input.calibrate) {
    std::ranges::move(input.calibrate(array, given, earlier), std::back_inserter(warnings));
  }
  return warnings;
}

std::vector<std::string> prepare_input(const InputSpec& input, Sequence& sequence,
                                       const std::string& stored_type, const Settings& given,
                                       const Inputs& earlier) {
  const std::string& name = given.text(input.name);
  require_kind(input, name, sequence.layout, stored_type);
  if (may_be_infinite(stored_type)) require_finite_when_read(name, sequence);
  std::vector<std::string> warnings = check_unheeded_geometry(input, name, sequence.layout);
  std::ranges::move(input.calibrate_in_file(sequence, given, earlier),
                    std::back_inserter(warnings));
  return warnings;
}

void require_finite(const std::string& name, const Sequence& sequence) {
  sequence.scan(std::bind_front(require_finite_from, name, sequence.layout));
}

void require_finite(const std::string& name, const NumberTable& table) {
  for (std::int64_t at = 0; at < std::ssize(table.values); ++at) {
    if (!std::isfinite(table.values[at])) throw not_finite(name, at, table.shape, table.values[at]);
  }
}

}  // namespace triptych
