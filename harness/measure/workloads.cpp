#include "harness/measure/workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "algorithms/text.hpp"
#include "harness/io/array_file.hpp"
#include "harness/io/samples.hpp"

namespace triptych {
namespace {

// Cases come problem by problem, so only a few checks are ever wanted again.
constexpr std::size_t kMostChecks = 64;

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

void require_kind(const InputSpec& input, const std::string& path, const ArrayFile& file) {
  if (input.is_complex == (file.array.layout().vectors == Vectors::complex)) return;
  throw bad_input(fmt::format("{}: its values are {}, and --{} takes {}", path, file.dtype,
                              input.name,
                              input.is_complex ? "complex ones, from .npy or .cfl" : "real ones"));
}

std::vector<std::string> doubts_about_geometry(const std::string& path, const Layout& layout) {
  if (layout.vectors != Vectors::none && layout.vectors != Vectors::complex) {
    throw bad_input(fmt::format("{}: it has {} channels, and this input takes images of one", path,
                                layout.shape.back()));
  }
  if (!layout.placement || !layout.placement->is_turned()) return {};
  return {"its orientation is not applied: the axes are taken as stored"};
}

void scale_levels(ArrayFile& file, double full_scale) {
  if (file.dtype != "uint8" && file.dtype != "uint16") return;
  const double per_level = full_scale / (file.dtype == "uint8" ? 256 : 65536);
  for (float& value : file.array.values()) value = static_cast<float>(value * per_level);
}

std::shared_ptr<const Workload> stand_in_for(const Algorithm& algorithm, const Problem& problem) {
  Workload workload{.problem = problem.make_stand_in()};
  if (workload.problem == nullptr) return nullptr;
  for (const InputSpec& input : algorithm.inputs) {
    if (input.synthesized_from.empty()) continue;
    workload.inputs.arrays[input.name] =
        std::make_shared<Array>(workload.problem->synthesize(input.name));
  }
  workload.check = workload.problem->make_check(workload.inputs);
  return std::make_shared<Workload>(std::move(workload));
}

}  // namespace

std::shared_ptr<const Problem> Workloads::pose(const Algorithm& algorithm, const Settings& given) {
  std::shared_ptr<const Problem> problem = algorithm.pose(given, read_files(algorithm, given));
  for (const std::string& warning : problem->warnings()) add_once(warnings_, warning);
  return problem;
}

Inputs Workloads::inputs_of(const Algorithm& algorithm, const Settings& given,
                            const Problem& problem) {
  Inputs inputs = read_files(algorithm, given);
  for (const InputSpec& input : algorithm.inputs) {
    if (given.has(input.name) || input.synthesized_from.empty()) continue;
    const Settings recipe = problem.settings().only(input.synthesized_from);
    inputs.arrays[input.name] = hold(input.name, algorithm.name + " " + to_string(recipe),
                                     [&] { return problem.synthesize(input.name); });
  }
  return inputs;
}

Workload Workloads::load(const Algorithm& algorithm, const Settings& given) {
  Workload workload{.problem = pose(algorithm, given)};
  const Problem& problem = *workload.problem;
  workload.inputs = inputs_of(algorithm, given, problem);

  const std::string key = algorithm.name + " " + to_string(problem.settings());
  if (!checks_.contains(key)) {
    if (checks_.size() == kMostChecks) checks_.clear();
    checks_[key] = {problem.make_check(workload.inputs), stand_in_for(algorithm, problem)};
  }
  workload.check = checks_.at(key).own;
  workload.stand_in = checks_.at(key).stand_in;
  return workload;
}

std::vector<std::string> Workloads::take_warnings() {
  const auto taken = static_cast<std::ptrdiff_t>(std::exchange(warnings_taken_, warnings_.size()));
  return {warnings_.begin() + taken, warnings_.end()};
}

Inputs Workloads::read_files(const Algorithm& algorithm, const Settings& given) {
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
    } else {
      files.arrays[input.name] = hold(input.name, origin_of(input, given),
                                      [&] { return calibrated(input, given, files); });
    }
    if (integer_type(dtypes_[path])) files.integer_types[input.name] = dtypes_[path];
  }
  return files;
}

std::shared_ptr<const Array> Workloads::hold(const std::string& input, const std::string& origin,
                                             const std::function<Array()>& make) {
  Held& held = held_[input];
  if (held.origin != origin) {
    held = {};  // Frees the old array before the new one is made.
    auto array = std::make_shared<const Array>(make());
    held = {origin, std::move(array)};
  }
  return held.array;
}

Array Workloads::array_from(const InputSpec& input, const std::string& path) {
  ArrayFile file = read_array(path);
  note_file(path, file.warnings);
  paths_read_.insert(paths_read_.end(), file.data_paths.begin(), file.data_paths.end());
  data_paths_[path] = file.data_paths;
  if (!file.is_rescaled) dtypes_[path] = file.dtype;
  require_kind(input, path, file);
  require_finite(path, file.array.layout(), 0, file.array.values());
  if (!input.heeds_geometry) note_file(path, doubts_about_geometry(path, file.array.layout()));
  if (input.full_scale > 0) scale_levels(file, input.full_scale);
  return std::move(file.array);
}

Array Workloads::calibrated(const InputSpec& input, const Settings& given, const Inputs& files) {
  const std::string& path = given.text(input.name);
  Array array = array_from(input, path);
  for (const std::string& other : input.calibrated_by) {
    if (given.has(other)) require_apart(input.name, other, given);
  }
  if (input.calibrate) note_file(path, input.calibrate(array, given, files));
  return array;
}

void Workloads::require_apart(const std::string& input, const std::string& other,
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
std::shared_ptr<const Sequence> Workloads::sequence_from(const std::string& path) {
  if (sequences_.contains(path)) return sequences_.at(path);
  const std::optional<SequenceFile> file = locate_images(path);
  if (!file) return nullptr;
  note_file(path, file->warnings);
  paths_read_.insert(paths_read_.end(), file->data_paths.begin(), file->data_paths.end());
  dtypes_[path] = file->dtype;
  file->sequence.scan(std::bind_front(require_finite, path, file->sequence.layout));
  return sequences_[path] = std::make_shared<Sequence>(file->sequence);
}

NumberTable Workloads::table_from(const InputSpec& input, const std::string& path) {
  const auto [table, warnings] = read_table(path, input.columns);
  note_file(path, warnings);
  for (std::int64_t at = 0; at < std::ssize(table.values); ++at) {
    if (!std::isfinite(table.values[at])) throw not_finite(path, at, table.shape, table.values[at]);
  }
  return table;
}

void Workloads::note_file(const std::string& path, const std::vector<std::string>& warnings) {
  paths_read_.emplace_back(path);
  for (const std::string& warning : warnings) add_once(warnings_, join({path, warning}, ": "));
}

std::string origin_of(const InputSpec& input, const Settings& given) {
  return join({given.text(input.name), to_string(given.only(input.calibrated_by))}, " with ");
}

std::int64_t first_not_finite(std::span<const float> values) {
  const std::int64_t count = std::ssize(values);
  int any = 0;
#pragma omp parallel for simd reduction(| : any) if (parallel : count > kMebibyte)
  for (std::int64_t i = 0; i < count; ++i) any |= static_cast<int>(!std::isfinite(values[i]));
  if (any == 0) return count;
  return std::ranges::find_if(values, [](float v) { return !std::isfinite(v); }) - values.begin();
}

}  // namespace triptych
