#include "backends/cpu/device.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/program.hpp"
#include "harness/cases/conformance.hpp"
#include "harness/measure/local_executor.hpp"
#include "harness/measure/measure.hpp"
#include "tests/algorithms/knobs/runs.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

template <int kLength>
void add_in_runs(std::span<float> pixels, std::int64_t runs) {
  for (float& pixel : pixels.first(std::min(runs * kLength, std::ssize(pixels)))) pixel += 1;
}

class CpuRunAdder final : public EngineOn<increment::Adder, cpu::Device> {
 public:
  using EngineOn::EngineOn;

  void add_one(ArrayView<const float> in, ArrayView<float> out, StageClock& clock) override {
    const auto add = kRunLength.select(
        knobs(), [](auto length) { return &add_in_runs<decltype(length)::value>; });
    std::ranges::copy(in.host(), out.host().begin());
    clock.compute([&] { add(out, run_count(in.size(), knobs())); });
  }
};

class GlRunAdder final : public EngineOn<increment::Adder, gl::Device> {
 public:
  using EngineOn::EngineOn;

  void add_one(ArrayView<const float> in, ArrayView<float> out, StageClock& clock) override {
    pixels_.upload(in);
    clock.compute([&] {
      pixels_.bind(0);
      add_.set("count", static_cast<int>(in.size()));
      add_.dispatch({run_count(in.size(), knobs())});
      gl::barrier();
    });
    pixels_.download(out);
  }

 private:
  gl::Buffer<float> pixels_{device(), options().count(), "the image"};
  gl::ComputeProgram add_{
      device(), "tests/algorithms/knobs/add_in_runs.comp", {1}, {kRunLength.define(knobs())}};
};

Variant adding_in_runs_on(Backend backend) {
  if constexpr (kBuiltWithCuda) {
    if (backend == Backend::cuda) return cuda_adding_in_runs();
  }
  if (backend == Backend::gl) return as_job(make_variant<GlRunAdder>(adding_in_runs()));
  return as_job(make_variant<CpuRunAdder>(adding_in_runs()));
}

class CompileTimeKnobs : public testing::TestWithParam<Backend> {};

TEST_P(CompileTimeKnobs, EveryValueReachesItsKernel) {
  LocalExecutor executor;
  if (!executor.has(GetParam())) GTEST_SKIP() << executor.device(GetParam()).why_not;
  Algorithm algorithm = increment::algorithm();
  algorithm.variants = {adding_in_runs_on(GetParam())};
  std::set<std::string> lengths;
  for (const Case& subject : conformance_cases(algorithm, algorithm.variants.front())) {
    EXPECT_EQ(to_string(check(executor, subject).status), "ok") << describe(subject);
    lengths.insert(subject.knobs.text("run-length"));
  }
  EXPECT_THAT(lengths, ElementsAre("1", "2", "8"));
}

INSTANTIATE_TEST_SUITE_P(, CompileTimeKnobs, testing::ValuesIn(kBackends),
                         [](const testing::TestParamInfo<Backend>& test) {
                           return to_string(test.param);
                         });

}  // namespace

}  // namespace triptych
