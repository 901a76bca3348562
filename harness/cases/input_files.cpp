#include "harness/cases/input_files.hpp"

#include <fmt/core.h>

#include <fmt/ranges.h>
#include <cmath>
#include <set>

#include "backends/support/host_memory.hpp"
#include "backends/support/parallel.hpp"
#include "backends/support/text.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/formats/binary/samples.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {
namespace {

template <class Value>
std::string_view bytes_of(std::span<const Value> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string with_layout(const std::string& of_values, const Layout& layout) {
  return fingerprint(fmt::format("{} {} {}", of_values, fmt::join(layout.shape, ","),
                                 fmt::join(layout.spacing, ",")));
}

template <class Value>
std::string fingerprint_of_values(std::span<const Value> values, const Layout& layout) {
  return with_layout(fingerprint(bytes_of(values)), layout);
}

// What the array's fingerprint would be, if there were room to load it.
std::string fingerprint_as_array(const Sequence& sequence) {
  Fingerprinter all;
  sequence.scan(
      [&](std::int64_t /*offset*/, std::span<const float> values) { all.add(bytes_of(values)); });
  return with_layout(all.digits(), sequence.layout);
}

// Nothing unless the file has several images that can be read one by one.
std::optional<SequenceFile> locate_stack(const std::string& path) {
  const std::optional<SequenceFile> file = locate_images(path);
  return file && file->sequence.layout.without_spare_axes().shape.size() == 3 ? file : std::nullopt;
}

// An error of too little memory does not name the file by itself.
ArrayFile load_array(const InputSpec& input, const std::string& path) {
  try {
    return read_array(path);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::unsupported) throw;
    const char* const way_out =
        input.calibrate_in_file
            ? ". As TIFFs, or as a .npy of three axes in C order, it need not fit"
            : "";
    throw unsupported(fmt::format("{}: {}{}", path, error.what(), way_out));
  }
}

}  // namespace

Inputs InputFiles::read(const Algorithm& algorithm, const Settings& given,
                        const SuppliedInputs& supplied) {
  Inputs files;
  for (const InputSpec& input : algorithm.inputs) {
    if (!given.has(input.name)) continue;
    const std::string& path = given.text(input.name);
    if (supplied.contains(input.name)) {
      note_file(path, take_supplied(input, supplied.at(input.name), given, files, device_));
      continue;
    }
    if (input.kind != InputSpec::Kind::table) add_images(input, given, files);
    if (const auto table = table_from(input, path)) files.tables[input.name] = table;
    if (integer_type(dtypes_[path])) files.integer_types[input.name] = dtypes_[path];
  }
  return files;
}

void InputFiles::upload_directly_to(const Device* device) {
  device_ = device;
  uploads_.clear();
}

void InputFiles::add_images(const InputSpec& input, const Settings& given, Inputs& files) {
  start_threads();
  if (device_ != nullptr && input.is_raw_with(given)) {
    if (const std::optional<DirectUpload> upload = upload_if_it_fits(input, given, files)) {
      files.arrays[input.name] = upload->array;
      files.direct_upload_ms[input.name] = upload->ms;
      return;
    }
  }
  std::shared_ptr<const Sequence> sequence;
  if (input.kind == InputSpec::Kind::sequence) sequence = sequence_from(given.text(input.name));
  if (input.calibrate_in_file) sequence = open_if_too_large(input, given, files);
  if (sequence != nullptr) {
    files.sequences[input.name] = sequence;
    return;
  }
  files.arrays[input.name] = arrays_.hold(input.name, origin_of(input, given),
                                          [&] { return array_from(input, given, files); });
}

template <class File>
void InputFiles::note_images(const InputSpec& input, const File& file, const Settings& given,
                             const Inputs& earlier) {
  const std::string& path = given.text(input.name);
  note_file(path, file.warnings);
  paths_read_.insert(paths_read_.end(), file.data_paths.begin(), file.data_paths.end());
  data_paths_[path] = file.data_paths;
  dtypes_[path] = file.is_rescaled ? "float32" : file.dtype;
  for (const std::string& other : input.calibrated_by) {
    const bool is_file = earlier.arrays.contains(other) && data_paths_.contains(given.text(other));
    if (is_file) require_separate_files(input.name, other, given);
  }
}

Array InputFiles::array_from(const InputSpec& input, const Settings& given, const Inputs& earlier) {
  const std::string& path = given.text(input.name);
  ArrayFile file = load_array(input, path);
  note_images(input, file, given, earlier);
  note_file(path, prepare_input(input, file.array, dtypes_[path], given, earlier));
  return std::move(file.array);
}

// This choice and the next are made once, since an array that was loaded leaves less memory free.
std::optional<DirectUpload> InputFiles::upload_if_it_fits(const InputSpec& input,
                                                          const Settings& given,
                                                          const Inputs& earlier) {
  const std::string origin = origin_of(input, given);
  if (uploads_.contains(origin)) return uploads_.at(origin);
  const std::string& path = given.text(input.name);
  const std::optional<SequenceFile> file = locate_stack(path);
  if (!file || !fits_beside_engine(file->sequence.layout, *device_))
    return uploads_[origin] = std::nullopt;

  note_images(input, *file, given, earlier);
  const DirectUpload upload = upload_while_reading(*file);
  note_file(path, prepare_input(input, *upload.array, dtypes_[path], given, earlier));
  return uploads_[origin] = upload;
}

std::shared_ptr<const Sequence> InputFiles::open_if_too_large(const InputSpec& input,
                                                              const Settings& given,
                                                              const Inputs& earlier) {
  const std::string origin = origin_of(input, given);
  if (too_large_.contains(origin)) return too_large_.at(origin);
  const std::string& path = given.text(input.name);
  std::optional<SequenceFile> file = locate_stack(path);
  arrays_.make_room(input.name);
  if (!file || file->sequence.layout.count() * kFloatBytes <= available_host_memory() / 3 * 2)
    return too_large_[origin] = nullptr;

  note_images(input, *file, given, earlier);
  note_file(path, prepare_input(input, file->sequence, dtypes_[path], given, earlier));
  return too_large_[origin] = std::make_shared<Sequence>(file->sequence);
}

void InputFiles::require_separate_files(const std::string& input, const std::string& other,
                                        const Settings& given) const {
  std::set<Path> taken;
  for (const Path& path : data_paths_.at(given.text(other))) taken.insert(weakly_canonical(path));
  for (const Path& path : data_paths_.at(given.text(input))) {
    if (!taken.contains(weakly_canonical(path))) continue;
    throw bad_input(
        fmt::format("{} is in both `{}` and `{}`; pick each one's files with a pattern such as "
                    "'folder/{}*.tif'",
                    path.string(), input, other, other));
  }
}

std::shared_ptr<const Sequence> InputFiles::sequence_from(const std::string& path) {
  if (sequences_.contains(path)) return sequences_.at(path);
  const std::optional<SequenceFile> file = locate_stack(path);
  if (!file) return nullptr;
  note_file(path, file->warnings);
  paths_read_.insert(paths_read_.end(), file->data_paths.begin(), file->data_paths.end());
  if (!file->is_rescaled) dtypes_[path] = file->dtype;
  require_finite(path, file->sequence);
  return sequences_[path] = std::make_shared<Sequence>(file->sequence);
}

std::shared_ptr<const NumberTable> InputFiles::table_from(const InputSpec& input,
                                                          const std::string& path) {
  std::shared_ptr<const NumberTable>& held = tables_[{input.name, path}];
  if (held != nullptr) return held;
  if (input.kind == InputSpec::Kind::table) {
    const auto [table, warnings] = read_table(path, input.columns);
    note_file(path, warnings);
    require_finite(path, table);
    held = std::make_shared<NumberTable>(table);
  } else if (std::optional<NumberTable> columns = read_image_columns(path, input.columns)) {
    held = std::make_shared<NumberTable>(std::move(*columns));
  }
  return held;
}

void InputFiles::note_file(const std::string& path, const std::vector<std::string>& warnings) {
  paths_read_.emplace_back(path);
  for (const std::string& warning : warnings) add_once(warnings_, join({path, warning}, ": "));
}

// For images that come with a table, the fingerprint covers both.
std::string fingerprint_of(const Inputs& inputs, const InputSpec& input) {
  const std::string& name = input.name;
  std::string print;
  if (inputs.tables.contains(name)) {
    const NumberTable& table = *inputs.tables.at(name);
    print = fingerprint_of_values<double>(table.values, {.shape = table.shape});
  }
  if (inputs.sequences.contains(name) && input.kind == InputSpec::Kind::array) {
    print += fingerprint_as_array(*inputs.sequences.at(name));
  } else if (inputs.sequences.contains(name)) {
    const Sequence& sequence = *inputs.sequences.at(name);
    sequence.scan([&](std::int64_t /*offset*/, std::span<const float> values) {
      print = fingerprint(print + fingerprint_of_values(values, sequence.layout));
    });
  }
  if (inputs.arrays.contains(name)) {
    print += fingerprint_of_values(inputs.values(name), inputs.layout(name));
  }
  return print;
}

std::string origin_of(const InputSpec& input, const Settings& given) {
  return join({given.text(input.name), to_string(given.only(input.calibrated_by))}, " with ");
}

}  // namespace triptych
