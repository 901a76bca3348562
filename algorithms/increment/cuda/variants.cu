#include "algorithms/increment/increment.hpp"
#include "backends/cuda/buffer.hpp"
#include "backends/cuda/launch.cuh"

namespace triptych::increment {
namespace {

__device__ float4 operator+(float4 four, float term) {
  return {four.x + term, four.y + term, four.z + term, four.w + term};
}

template <class Pixels>
__global__ void add(const Pixels* in, Pixels* out, unsigned columns, unsigned count) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned at = (blockIdx.y * blockDim.y + threadIdx.y) * columns + x;
  if (x < columns && at < count) out[at] = in[at] + 1.0F;
}

// With float4 for Pixels, four rows are treated as one, and the last thread may run up to three
// floats past the image.
template <class Pixels>
class CudaAdder final : public EngineOn<Adder, cuda::Device> {
 public:
  using EngineOn::EngineOn;

  void add_one(ArrayView<const float> in, ArrayView<float> out, StageClock& clock) override {
    const std::int64_t count = ceil_div(in.size_bytes(), sizeof(Pixels));
    const Extent work{options().x, ceil_div(count, options().x)};
    clock.upload([&] { in_.queue_upload(in); });
    clock.compute([&] { add_.launch(work, in_.as<Pixels>(), out_.as<Pixels>(), work.x, count); });
    clock.download([&] { out_.download(out); });
  }

 private:
  cuda::Buffer<float> in_{device(), options().count() + 3, "the image"};
  cuda::Buffer<float> out_{device(), options().count() + 3, "the result"};
  cuda::Kernel<decltype(&add<Pixels>)> add_{device(), add<Pixels>, knobs().extent("block")};
};

}  // namespace

Variants<Adder> Adder::cuda_variants() {
  const std::vector<Knob> knobs{block_knob("32x4")};
  return {make_variant<CudaAdder<float>>({"plain", "A pixel per thread", knobs, kTolerance}),
          make_variant<CudaAdder<float4>>({"tuned", "Four pixels per thread", knobs, kTolerance})};
}

}  // namespace triptych::increment
