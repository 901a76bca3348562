#include <sys/mman.h>

#include "tests/algorithms/views/own_arrays.hpp"

namespace triptych {
namespace {

class HostEngines : public OwnArrays {};

// Its pages allow no access, so an engine that reads it crashes.
ArrayView<float> on_a_cuda_device(std::size_t size) {
  void* pages = mmap(nullptr, size * sizeof(float), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return {static_cast<float*>(pages), size, Memory::cuda};
}

TEST_P(HostEngines, FillTheCallersArraysAndRefuseThoseOnACudaDevice) {
  solve(host_inputs(), host_outputs());
  expect_right_results();

  Views outputs = host_outputs();
  ArrayView<float>& main = outputs.at(GetParam().algorithm->outputs.front());
  main = on_a_cuda_device(main.size());
  EXPECT_THAT(error_of([&] { solve(host_inputs(), outputs); }), HasSubstr("lies on a CUDA device"));

  Inputs inputs = host_inputs();
  if (inputs.arrays.empty()) return;
  for (auto& [name, array] : inputs.arrays) {
    array = std::make_shared<Array>(
        Array::borrow(array->layout(), on_a_cuda_device(array->view().size())));
  }
  EXPECT_THAT(error_of([&] { solve(inputs, host_outputs()); }), HasSubstr("lies on a CUDA device"));
}

INSTANTIATE_TEST_SUITE_P(, HostEngines, OwnArrays::variants_on({Backend::cpu, Backend::gl}),
                         OwnArrays::name_of);

TEST(ArrayInMemory, IsCheckedAndCalibratedAsAFileIs) {
  const Algorithm& fdk = find_algorithm(catalogue(), "fdk");
  const InputSpec& scan = *std::ranges::find(fdk.inputs, "scan", &InputSpec::name);
  const Settings given{{"scan", "my scan"}, {"air", "1000"}};
  std::vector<float> counts(64, 500);
  Array array = Array::borrow({.shape = {4, 4, 4}}, counts);
  prepare_input(scan, array, "float32", given, {});
  EXPECT_THAT(counts, testing::Each(testing::FloatNear(std::numbers::ln2_v<float>, 1e-6F)));

  counts[6] = NAN;
  EXPECT_THAT(error_of([&] { prepare_input(scan, array, "float32", given, {}); }),
              HasSubstr("my scan: the value at (0, 1, 2) is nan"));
}

}  // namespace

}  // namespace triptych
