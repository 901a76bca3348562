#include "harness/kernels/problem/reference.hpp"

#include <fmt/core.h>

#include "backends/cpu/device.hpp"
#include "harness/kernels/run/guarded_arrays.hpp"

namespace triptych {
namespace {

std::unique_ptr<Launcher> load_reference(Device& device, const ProblemFile& file,
                                         const Settings& macros,
                                         const std::vector<Argument>& arguments) {
  const Build build{.source = file.reference,
                    .macros = macros,
                    .flags = file.reference_flags,
                    .launches = {{"reference"}},
                    .cpu_threads = cpu::default_threads()};
  try {
    return make_cpu_launcher(device, build, arguments);
  } catch (const Error& error) {
    throw Error(error.kind() == Error::Kind::failure ? Error::Kind::bad_input : error.kind(),
                error.what());
  }
}

Inputs widened(Inputs inputs) {
  for (const auto& [name, array] : inputs.arrays) {
    inputs.tables[name] = std::make_shared<NumberTable>(
        NumberTable{.values = {array->values().begin(), array->values().end()}});
  }
  return inputs;
}

void require_all_written(const ProblemFile& file, const KernelArray& array,
                         std::span<const double> values) {
  const auto found =
      std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
  if (found == values.end()) return;
  throw bad_input(
      fmt::format("{}: it leaves '{}' unwritten or not finite at {}. Its outputs start as NaN, and "
                  "its pointers are to double where a kernel's are to float",
                  file.reference->path().string(), array.name,
                  format_position(found - values.begin(), array.shape)));
}

}  // namespace

std::map<std::string, RightValues> run_reference(const ProblemFile& file,
                                                 const KernelSignature& signature,
                                                 const Settings& macros, const Inputs& inputs) {
  std::vector<Argument> arguments;
  for (const KernelArray& array : signature.arrays) {
    arguments.push_back({array});
    if (is_real(array.type)) arguments.back().type = ElementType::float64;
  }
  cpu::Device device;
  GuardedArrays arrays(load_reference(device, file, macros, arguments), arguments);
  const Inputs wide = widened(inputs);
  arrays.prepare(wide);
  for (std::size_t array = 0; array < arguments.size(); ++array) {
    if (arguments[array].is_read()) arrays.upload(array);
  }
  arrays.launcher().launch();
  if (const std::string fault = arrays.find_memory_fault(); !fault.empty())
    throw bad_input(file.reference->path().string() + ": " + fault);

  std::map<std::string, RightValues> results;
  for (std::size_t array = 0; array < arguments.size(); ++array) {
    const Argument& argument = arguments[array];
    if (!argument.is_result()) continue;
    results[argument.name] = {to_values(argument.type, arrays.download(array)), argument.type};
    require_all_written(file, argument, results[argument.name].values);
  }
  return results;
}

}  // namespace triptych
