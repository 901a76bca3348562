#pragma once

#include <vector>

#include "backends/device.hpp"

namespace triptych {

// Its clock moves only when told to.
class ManualDevice final : public Device {
 public:
  ManualDevice() : Device({}) {}

  void spend(double ms) { now_ms_ += ms; }
  [[nodiscard]] int evictions() const { return evictions_; }

  void synchronize() override {}
  Amounts measure_ceilings() override { return {}; }
  void evict_caches() override {
    ++evictions_;
    spend(1000);
  }
  std::unique_ptr<Timeline> make_timeline() override { return std::make_unique<Stamps>(now_ms_); }

 private:
  class Stamps final : public Timeline {
   public:
    explicit Stamps(const double& now_ms) : now_ms_(now_ms) {}
    int mark() override {
      stamps_.push_back(now_ms_);
      return static_cast<int>(stamps_.size()) - 1;
    }
    double elapsed_ms(int from, int to) override { return stamps_.at(to) - stamps_.at(from); }

   private:
    const double& now_ms_;
    std::vector<double> stamps_;
  };

  [[nodiscard]] std::int64_t free_memory() const override { return 0; }

  double now_ms_ = 0;
  int evictions_ = 0;
};

}  // namespace triptych
