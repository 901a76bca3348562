// The checks of FDK and SART catch a variant that is wrong, at the loosest tolerance of any.
#include "algorithms/fdk/fdk.hpp"
#include "algorithms/sart/sart.hpp"
#include "harness/measure/local_executor.hpp"
#include "harness/measure/measure.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Fault = std::function<float(float right, bool in_last_column)>;

class SpoiltSink final : public Sink {
 public:
  SpoiltSink(std::unique_ptr<Sink> sink, std::int64_t columns, Fault fault)
      : sink_(std::move(sink)), columns_(columns), fault_(std::move(fault)) {}

  void fill(const Writer& write) override {
    sink_->fill([&](std::int64_t first, std::span<float> values) {
      write(first, values);
      for (std::int64_t i = 0; i < std::ssize(values); ++i)
        values[i] = fault_(values[i], (i + 1) % columns_ == 0);
    });
  }

  void fill_while(const std::function<bool(std::span<float>)>& write) override {
    sink_->fill_while(write);
  }

 private:
  std::unique_ptr<Sink> sink_;
  std::int64_t columns_;
  Fault fault_;
};

class SpoiltJob final : public Job {
 public:
  SpoiltJob(std::unique_ptr<Job> job, const Problem& problem, Fault fault)
      : job_(std::move(job)),
        columns_(problem.output_layout("volume").shape.back()),
        fault_(std::move(fault)) {}

  void run(const Inputs& inputs, Outputs& outputs, StageClock& clock) override {
    outputs["volume"] =
        std::make_unique<SpoiltSink>(std::move(outputs["volume"]), columns_, fault_);
    job_->run(inputs, outputs, clock);
  }
  [[nodiscard]] std::string note() const override { return ""; }
  [[nodiscard]] Demands demands() const override { return {}; }

 private:
  std::unique_ptr<Job> job_;
  std::int64_t columns_;
  Fault fault_;
};

std::string status_with(const Algorithm& algorithm, const Settings& problem, const Fault& fault) {
  const Variant& sound = *find_variant(algorithm, Backend::cpu, "tuned");
  Variant spoilt = sound;
  spoilt.tolerance = std::ranges::max(algorithm.variants, {}, &Variant::tolerance).tolerance;
  spoilt.make_job = [&](const Problem& posed, Device& device, const Settings& knobs) {
    return std::make_unique<SpoiltJob>(sound.make_job(posed, device, knobs), posed, fault);
  };
  const Case subject = make_case(algorithm, spoilt, parse_settings(algorithm.parameters, problem));
  LocalExecutor executor;
  return to_string(check(executor, subject).status);
}

TEST(WrongVolume, IsCaughtInSmallAndLargeProblems) {
  const std::map<std::string, Fault> faults{
      {"zeros", [](float, bool) { return 0.0F; }},
      {"2 % more", [](float right, bool) { return 1.02F * right; }},
      {"no last column", [](float right, bool last) { return last ? 0 : right; }},
      {"NaN", [](float right, bool last) { return last ? NAN : right; }}};
  for (const Algorithm& algorithm : {fdk::algorithm(), sart::algorithm()}) {
    for (const Settings& problem :
         {algorithm.examples.at(0), algorithm.examples.at(1), algorithm.benchmark}) {
      EXPECT_EQ(status_with(algorithm, problem, [](float right, bool) { return right; }), "ok");
      for (const auto& [name, fault] : faults) {
        EXPECT_EQ(status_with(algorithm, problem, fault), "wrong")
            << algorithm.name << " " << to_string(problem) << ": " << name;
      }
    }
  }
}

}  // namespace
}  // namespace triptych
