#include "backends/cuda/buffer.hpp"
#include "backends/cuda/launch.cuh"
#include "tests/algorithms/knobs/runs.hpp"

namespace triptych {
namespace {

template <int kLength>
__global__ void add_in_runs(float* pixels, int count) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * kLength;
  for (int i = first; i < min(first + kLength, count); ++i) pixels[i] += 1;
}

class CudaRunAdder final : public EngineOn<increment::Adder, cuda::Device> {
 public:
  using EngineOn::EngineOn;

  void add_one(ArrayView<const float> in, ArrayView<float> out, StageClock& clock) override {
    pixels_.upload(in);
    clock.compute([&] {
      add_.launch({run_count(in.size(), knobs())}, pixels_.data(), static_cast<int>(in.size()));
    });
    pixels_.download(out);
  }

 private:
  using Function = void (*)(float*, int);

  static Function kernel_for(const Settings& knobs) {
    return kRunLength.select(knobs,
                             [](auto length) { return &add_in_runs<decltype(length)::value>; });
  }

  cuda::Buffer<float> pixels_{device(), options().count(), "the image"};
  cuda::Kernel<Function> add_{device(), kernel_for(knobs()), {1}};
};

}  // namespace

Variant cuda_adding_in_runs() {
  return as_job(make_variant<CudaRunAdder>(adding_in_runs()));
}

}  // namespace triptych
