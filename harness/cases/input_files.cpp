#include "harness/cases/input_files.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "algorithms/element_check.hpp"
#include "backends/support/text.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/formats/binary/samples.hpp"
#include "harness/formats/microscopy/star_images.hpp"

namespace triptych {
namespace {

std::string format_position(std::int64_t offset, const std::vector<std::int64_t>& shape) {
  std::vector<std::int64_t> position(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; offset /= shape[axis]) {
    position[axis] = offset % shape[axis];
  }
  return format_shape(position);
}

Error not_finite(const std::string& path, std::int64_t offset,
                 const std::vector<std::int64_t>& shape, double value) {
  return bad_input(fmt::format("{}: the value at {} is {}; every value must be a finite float32",
                               path, format_position(offset, shape), value));
}

void require_finite(const std::string& path, const Layout& layout, std::int64_t offset,
                    std::span<const float> values) {
  const std::int64_t at = first_not_finite(values);
  if (at == std::ssize(values)) return;
  if (layout.vectors != Vectors::complex)
    throw not_finite(path, offset + at, layout.shape, values[at]);
  throw not_finite(path, (offset + at) / 2, layout.without_vectors().shape, values[at]);
}

void refuse_infinity(const std::string& path, const Array& array) {
  const std::span<const float> values = array.values();
  const auto found = std::ranges::find_if(values, [](float value) { return std::isinf(value); });
  if (found == values.end()) return;
  throw not_finite(path, found - values.begin(), array.layout().shape, *found);
}

void require_kind(const InputSpec& input, const std::string& path, const ArrayFile& file) {
  if (input.is_complex == (file.array.layout().vectors == Vectors::complex)) return;
  throw bad_input(fmt::format("{}: its values are {}, and --{} takes {}", path, file.dtype,
                              input.name,
                              input.is_complex ? "complex ones, from .npy or .cfl" : "real ones"));
}

// A sequence is taken image by image, so nothing lies between its images to be sheared.
std::vector<std::string> check_unheeded_geometry(const InputSpec& input, const std::string& path,
                                                 const Layout& layout) {
  if (layout.vectors != Vectors::none && layout.vectors != Vectors::complex) {
    throw bad_input(fmt::format("{}: it has {} channels, and this input takes images of one", path,
                                layout.shape.back()));
  }
  if (!layout.placement || !layout.placement->is_turned()) return {};
  if (input.kind != InputSpec::Kind::sequence && layout.extent().z > 1 &&
      layout.placement->is_sheared()) {
    throw bad_input(path + ": it is sheared, as by a tilted gantry; resample it to right angles");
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

void scale_levels(ArrayFile& file, double full_scale) {
  if (file.is_rescaled || (file.dtype != "uint8" && file.dtype != "uint16")) return;
  const double per_level = full_scale / (file.dtype == "uint8" ? 256 : 65536);
  for (float& value : file.array.values()) value = static_cast<float>(value * per_level);
}

}  // namespace

Inputs InputFiles::read(const Algorithm& algorithm, const Settings& given) {
  Inputs files;
  for (const InputSpec& input : algorithm.inputs) {
    if (!given.has(input.name)) continue;
    const std::string& path = given.text(input.name);
    const auto sequence = input.kind == InputSpec::Kind::sequence ? sequence_from(path) : nullptr;
    if (input.kind == InputSpec::Kind::table) {
      std::shared_ptr<const NumberTable>& table = tables_[{input.name, path}];
      if (table == nullptr) table = std::make_shared<NumberTable>(table_from(input, path));
      files.tables[input.name] = table;
    } else if (sequence != nullptr) {
      files.sequences[input.name] = sequence;
      if (is_star(path)) files.tables[input.name] = ctfs_from(input, path);
    } else {
      files.arrays[input.name] = arrays_.hold(input.name, origin_of(input, given),
                                              [&] { return calibrated(input, given, files); });
    }
    if (integer_type(dtypes_[path])) files.integer_types[input.name] = dtypes_[path];
  }
  return files;
}

Array InputFiles::array_from(const InputSpec& input, const std::string& path) {
  ArrayFile file = read_array(path);
  note_file(path, file.warnings);
  paths_read_.insert(paths_read_.end(), file.data_paths.begin(), file.data_paths.end());
  data_paths_[path] = file.data_paths;
  if (!file.is_rescaled) dtypes_[path] = file.dtype;
  require_kind(input, path, file);
  if (input.takes_nan) {
    refuse_infinity(path, file.array);
  } else {
    require_finite(path, file.array.layout(), 0, file.array.values());
  }
  drop_spare_axes(input, file.array);
  if (!input.heeds_geometry)
    note_file(path, check_unheeded_geometry(input, path, file.array.layout()));
  if (input.full_scale > 0) scale_levels(file, input.full_scale);
  return std::move(file.array);
}

Array InputFiles::calibrated(const InputSpec& input, const Settings& given, const Inputs& files) {
  const std::string& path = given.text(input.name);
  Array array = array_from(input, path);
  for (const std::string& other : input.calibrated_by) {
    if (files.arrays.contains(other)) require_apart(input.name, other, given);
  }
  if (input.calibrate) note_file(path, input.calibrate(array, given, files));
  return array;
}

void InputFiles::require_apart(const std::string& input, const std::string& other,
                               const Settings& given) const {
  std::set<Path> taken;
  for (const Path& path : data_paths_.at(given.text(other))) taken.insert(weakly_canonical(path));
  for (const Path& path : data_paths_.at(given.text(input))) {
    if (!taken.contains(weakly_canonical(path))) continue;
    throw bad_input(
        fmt::format("{} is in both --{} and --{}; pick each one's files with a pattern such as "
                    "'folder/{}*.tif'",
                    path.string(), input, other, other));
  }
}

// The file is read through once, so that a bad value is found before hours of work and not after.
std::shared_ptr<const Sequence> InputFiles::sequence_from(const std::string& path) {
  if (sequences_.contains(path)) return sequences_.at(path);
  const std::optional<SequenceFile> file = locate_images(path);
  if (!file || file->sequence.layout.without_spare_axes().shape.size() < 3) return nullptr;
  note_file(path, file->warnings);
  paths_read_.insert(paths_read_.end(), file->data_paths.begin(), file->data_paths.end());
  if (!file->is_rescaled) dtypes_[path] = file->dtype;
  file->sequence.scan(std::bind_front(require_finite, path, file->sequence.layout));
  return sequences_[path] = std::make_shared<Sequence>(file->sequence);
}

std::shared_ptr<const NumberTable> InputFiles::ctfs_from(const InputSpec& input,
                                                         const std::string& path) {
  std::shared_ptr<const NumberTable>& table = tables_[{input.name, path}];
  if (table == nullptr) table = std::make_shared<NumberTable>(ctf_table(read_star_ctfs(path)));
  return table;
}

NumberTable InputFiles::table_from(const InputSpec& input, const std::string& path) {
  const auto [table, warnings] = read_table(path, input.columns);
  note_file(path, warnings);
  for (std::int64_t at = 0; at < std::ssize(table.values); ++at) {
    if (!std::isfinite(table.values[at])) throw not_finite(path, at, table.shape, table.values[at]);
  }
  return table;
}

void InputFiles::note_file(const std::string& path, const std::vector<std::string>& warnings) {
  paths_read_.emplace_back(path);
  for (const std::string& warning : warnings) add_once(warnings_, join({path, warning}, ": "));
}

std::string origin_of(const InputSpec& input, const Settings& given) {
  return join({given.text(input.name), to_string(given.only(input.calibrated_by))}, " with ");
}

}  // namespace triptych
