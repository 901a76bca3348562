#include "harness/kernels/run/job.hpp"

#include "backends/support/text.hpp"
#include "harness/kernels/run/guarded_arrays.hpp"

namespace triptych {
namespace {

std::unique_ptr<Launcher> make_launcher(Device& device, const Build& build,
                                        const std::vector<Argument>& arguments) {
  if constexpr (kBuiltWithCuda) {
    if (build.source->backend() == Backend::cuda)
      return make_cuda_launcher(device, build, arguments);
  }
  if (build.source->backend() == Backend::gl) return make_gl_launcher(device, build, arguments);
  return make_cpu_launcher(device, build, arguments);
}

class KernelJob final : public Job {
 public:
  KernelJob(Device& device, const Build& build, const std::vector<Argument>& arguments,
            Amounts demands)
      : device_(device),
        arrays_(make_launcher(device, build, arguments), arguments),
        demands_(std::move(demands)) {}

  void run(const Inputs& inputs, Outputs& outputs, StageClock& clock) override {
    clock.off_the_clock([&] {
      arrays_.prepare(inputs);
      device_.synchronize();
    });
    for_each_array(&KernelArray::is_read, clock, [&](std::size_t array) {
      transfer(&StageClock::upload, clock, [&] { arrays_.upload(array); });
    });
    const bool has_views = std::ranges::any_of(arrays_.arguments(), &Argument::is_stack);
    linear_if(has_views, clock, [&] { clock.compute([&] { arrays_.launcher().launch(); }); });
    for_each_array(&KernelArray::is_result, clock,
                   [&](std::size_t array) { deliver(array, outputs, clock); });
    pass_on_inputs(inputs, outputs);
    clock.off_the_clock([&] { memory_fault_ = arrays_.find_memory_fault(); });
  }

  void compute_again() override {
    if (std::ranges::count(arrays_.arguments(), KernelArray::Role::inout, &Argument::role) > 0) {
      throw unsupported(
          "energy is read from launches in a row, which an inout array does not allow");
    }
    arrays_.launcher().launch();
  }

  [[nodiscard]] std::string fault() const override { return memory_fault_; }
  [[nodiscard]] std::string note() const override { return ""; }
  [[nodiscard]] Demands demands() const override { return {{"compute", demands_}}; }

 private:
  static void linear_if(bool grows_with_views, StageClock& clock, const StageClock::Work& work) {
    if (grows_with_views) {
      clock.linear_share(work);
    } else {
      work();
    }
  }

  void for_each_array(bool (KernelArray::*is_wanted)() const, StageClock& clock,
                      const std::function<void(std::size_t)>& work) const {
    for (std::size_t array = 0; array < arrays_.arguments().size(); ++array) {
      const Argument& argument = arrays_.arguments()[array];
      if ((argument.*is_wanted)()) linear_if(argument.is_stack, clock, [&] { work(array); });
    }
  }

  // On cpu the copy only serves the guards, so it is no stage.
  void transfer(void (StageClock::*stage)(const StageClock::Work&), StageClock& clock,
                const StageClock::Work& copy) const {
    const bool on_cpu = device_.info().backend == Backend::cpu;
    (clock.*(on_cpu ? &StageClock::off_the_clock : stage))(copy);
  }

  void deliver(std::size_t array, Outputs& outputs, StageClock& clock) const {
    const Argument& argument = arrays_.arguments()[array];
    Sink& sink = *outputs.at(argument.name);
    if (argument.type == ElementType::float32) {
      std::int64_t offset = 0;
      sink.fill([&](std::int64_t /*first_item*/, std::span<float> batch) {
        transfer(&StageClock::download, clock,
                 [&] { arrays_.launcher().read(array, offset, std::as_writable_bytes(batch)); });
        offset += kFloatBytes * std::ssize(batch);
      });
      return;
    }
    Bytes bytes;
    std::vector<double> values;
    clock.off_the_clock([&] { bytes.resize(bytes_of(argument)); });
    transfer(&StageClock::download, clock, [&] { arrays_.launcher().read(array, 0, bytes); });
    clock.off_the_clock([&] { values = to_values(argument.type, bytes); });
    sink.fill_exactly(values);
  }

  void pass_on_inputs(const Inputs& inputs, Outputs& outputs) const {
    for (const Argument& argument : arrays_.arguments()) {
      if (argument.role != KernelArray::Role::input || !outputs.contains(argument.name)) continue;
      const std::span<const float> values = inputs.values(argument.name);
      outputs.at(argument.name)->fill([&](std::int64_t /*first_item*/, std::span<float> all) {
        std::ranges::copy(values, all.begin());
      });
    }
  }

  Device& device_;
  GuardedArrays arrays_;
  Amounts demands_;
  std::string memory_fault_;
};

}  // namespace

std::unique_ptr<Job> make_kernel_job(Device& device, const Build& build,
                                     const KernelSignature& signature,
                                     const std::vector<std::string>& textures) {
  const bool has_textures = build.source->backend() != Backend::cpu;
  std::vector<Argument> arguments;
  for (const KernelArray& array : signature.arrays)
    arguments.push_back({array, has_textures && contains(textures, array.name)});
  return std::make_unique<KernelJob>(device, build, arguments, signature.demands);
}

}  // namespace triptych
