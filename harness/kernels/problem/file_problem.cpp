#include "harness/kernels/problem/file_problem.hpp"

#include <fmt/core.h>

#include "algorithms/random.hpp"
#include "backends/support/host_memory.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/formats/npy.hpp"
#include "harness/kernels/problem/reference.hpp"
#include "harness/kernels/run/elements.hpp"

namespace triptych {
namespace {

std::vector<std::int64_t> without_ones(std::vector<std::int64_t> shape) {
  std::erase(shape, 1);
  return shape;
}

// .npy keeps every digit, where the other formats are read as float32.
NumberTable read_values(const Path& path) {
  if (extension_of(path) == ".npy") return read_npy_table(path);
  const ArrayFile file = read_array(path);
  return {file.array.layout().shape, {file.array.values().begin(), file.array.values().end()}};
}

std::vector<double> values_from(const Path& path, const ArraySpec& spec, const KernelArray& array) {
  NumberTable table = within(spec.place, [&] { return read_values(path); });
  if (without_ones(table.shape) != without_ones(array.shape)) {
    throw bad_input(fmt::format("{}: '{}' has shape {}, but {} has {}", spec.place, array.name,
                                format_shape(array.shape), path.string(),
                                format_shape(table.shape)));
  }
  const auto misfit = std::ranges::find_if(
      table.values, [&](double value) { return !can_hold(array.type, value); });
  if (misfit == table.values.end()) return std::move(table.values);
  throw bad_input(fmt::format("{}: {} has the value {} at {}, which is no finite {}", spec.place,
                              path.string(), *misfit,
                              format_position(misfit - table.values.begin(), table.shape),
                              kElementTypeNames.at(static_cast<int>(array.type))));
}

class FileProblem final : public Problem {
 public:
  FileProblem(std::shared_ptr<const ProblemFile> file, const Settings& given)
      : file_(std::move(file)),
        settings_(defaults_of(file_->parameters).with(given)),
        macros_(macros_of(file_->parameters, settings_)) {
    for (const ArraySpec& spec : file_->arrays) {
      KernelArray& array = signature_.arrays.emplace_back(spec.array);
      for (const Expression& side : spec.shape) array.shape.push_back(side.count(macros_));
      within(spec.place, [&] { return array.count(); });
      array.is_halved = !spec.file.empty() && !spec.is_kept && is_real(array.type);
    }
    for (const auto& [resource, amount] : file_->demands)
      signature_.demands[resource] = amount.value(macros_);
    signature_.has_reference = file_->reference != nullptr;
    signature_.add_tables = [this](Inputs& inputs) { add_inputs(inputs); };
  }

  [[nodiscard]] const Settings& settings() const override { return settings_; }
  [[nodiscard]] KernelSignature kernel_signature() const override { return signature_; }

  [[nodiscard]] Layout output_layout(const std::string& output) const override {
    const KernelArray& array = *std::ranges::find(signature_.arrays, output, &KernelArray::name);
    return {.shape = array.shape,
            .integer_type =
                is_real(array.type) ? "" : kElementTypeNames.at(static_cast<int>(array.type))};
  }

  // The whole of it is on the device and in the check, so batches would save little.
  [[nodiscard]] Layout output_batch(const std::string& output,
                                    const Device& /*device*/) const override {
    return output_layout(output);
  }

  [[nodiscard]] double work() const override {
    if (file_->work) return file_->work->value(macros_) / 1e9;
    return static_cast<double>(
               std::ranges::find_if(signature_.arrays, &KernelArray::is_result)->count()) /
           1e9;
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    if (file_->reference != nullptr)
      return make_full_check(run_reference(*file_, signature_, macros_, inputs), file_->tolerance);
    std::map<std::string, RightValues> right;
    for (std::size_t index = 0; index < file_->arrays.size(); ++index) {
      const ArraySpec& spec = file_->arrays[index];
      if (!spec.array.is_result()) continue;
      right[spec.array.name] = {values_from(spec.expected, spec, signature_.arrays[index]),
                                spec.array.type};
    }
    return make_full_check(std::move(right), file_->tolerance);
  }

 private:
  void add_inputs(Inputs& inputs) const {
    for (std::size_t index = 0; index < file_->arrays.size(); ++index) {
      const ArraySpec& spec = file_->arrays[index];
      const KernelArray& array = signature_.arrays[index];
      require_host_memory(4 * kFloatBytes * array.count(), "the array " + array.name);
      if (!array.is_read()) continue;
      std::vector<double> values =
          spec.file.empty() ? seeded_values(index) : values_from(spec.file, spec, array);
      if (array.type == ElementType::float32) {
        inputs.add(array.name, {.shape = array.shape},
                   std::vector<float>(values.begin(), values.end()));
      } else {
        inputs.tables[array.name] =
            std::make_shared<NumberTable>(NumberTable{array.shape, std::move(values)});
      }
    }
  }

  [[nodiscard]] std::vector<double> seeded_values(std::size_t index) const {
    constexpr double kUsualWholeLimit = 100;
    const ArraySpec& spec = file_->arrays[index];
    const ElementType type = spec.array.type;
    const double low = spec.range.empty() ? 0 : spec.range[0].value(macros_);
    const double usual_high = is_real(type) ? 1 : kUsualWholeLimit;
    const double high = spec.range.empty() ? usual_high : spec.range[1].value(macros_);
    if (low >= high || !can_hold(type, low) || !can_hold(type, is_real(type) ? high : high - 1)) {
      throw bad_input(fmt::format("{}: {} to {} is no range for its type", spec.place, low, high));
    }
    // With 24 bits, rounding to float32 leaves a fraction below 1.
    const double steps = type == ElementType::float32 ? 0x1p24 : 0x1p53;
    const std::uint64_t seed = random_bits(settings_.integer("seed"), index);
    std::vector<double> values(signature_.arrays[index].count());
#pragma omp parallel for
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double value =
          low + (high - low) * std::floor(random_fraction(seed, i) * steps) / steps;
      values[i] = is_real(type) ? value : std::floor(value);
    }
    return values;
  }

  std::shared_ptr<const ProblemFile> file_;
  Settings settings_;
  Settings macros_;
  KernelSignature signature_;
};

}  // namespace

Algorithm algorithm_of(const ProblemFile& file) {
  KernelContract contract{
      .examples = file.examples, .tolerance = file.tolerance, .texture_tolerance = file.tolerance};
  if (contract.examples.empty()) contract.examples.emplace_back();
  Algorithm algorithm{.name = file.name,
                      .summary = file.summary,
                      .parameters = file.parameters,
                      .work_unit = "G" + file.work_unit};
  for (const ArraySpec& spec : file.arrays) {
    if (spec.array.is_result()) algorithm.outputs.push_back(spec.array.name);
    if (spec.may_be_texture()) contract.texture_inputs.push_back(spec.array.name);
  }
  algorithm.contract = contract;
  algorithm.pose = [shared = std::make_shared<const ProblemFile>(file)](const Settings& given,
                                                                        const Inputs& /*files*/) {
    return std::make_unique<FileProblem>(shared, given);
  };
  return algorithm;
}

}  // namespace triptych
