#include <thread>

#include "backends/cuda/buffer.hpp"
#include "tests/algorithms/views/own_arrays.hpp"

namespace triptych {
namespace {

class CudaEngines : public OwnArrays {};

void take_a_while(void* /*data*/) {
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

// The inputs are written late, on a stream that waits for no other, and are spoilt right after the
// call. Work that is not in order with that stream finds NaN or zeros.
TEST_P(CudaEngines, WorkOnDeviceArraysInOrderOnTheCallersStream) {
  solve(host_inputs(), host_outputs());
  Owner<cudaStream_t, cudaStreamDestroy> stream;
  cuda::check(cudaStreamCreateWithFlags(stream.receive(), cudaStreamNonBlocking),
              "create a stream");
  const cuda::StreamGuard guard(stream.get());
  using Buffers = std::map<std::string, cuda::Buffer<float>>;
  const auto allocate = [&](Buffers& buffers, const std::string& name, std::size_t size) -> auto& {
    return buffers.try_emplace(name, dynamic_cast<cuda::Device&>(device()), size, name)
        .first->second;
  };
  Buffers originals;
  Buffers sources;
  Buffers targets;
  Inputs inputs = host_inputs();
  for (auto& [name, array] : inputs.arrays) {
    allocate(originals, name, array->view().size()).upload(array->view());
    array = std::make_shared<Array>(
        Array::borrow(array->layout(), allocate(sources, name, array->view().size()).view()));
  }
  Views outputs = host_outputs();
  for (auto& [name, view] : outputs) {
    std::ranges::fill(view.host(), NAN);
    if (may_lie_on_device(name)) view = allocate(targets, name, view.size()).view();
  }

  cuda::check(cudaLaunchHostFunc(stream.get(), take_a_while, nullptr), "queue a delay");
  for (auto& [name, source] : sources) source.upload(originals.at(name).view());
  solve(inputs, outputs);
  for (auto& [name, source] : sources) source.zero();
  for (const auto& [name, target] : targets) target.download(host_outputs().at(name));
  expect_right_results();
}

INSTANTIATE_TEST_SUITE_P(, CudaEngines, OwnArrays::variants_on({Backend::cuda}),
                         OwnArrays::name_of);

}  // namespace

}  // namespace triptych
