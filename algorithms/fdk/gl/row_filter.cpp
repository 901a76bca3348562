#include "algorithms/fdk/gl/row_filter.hpp"

#include <fmt/core.h>

#include "algorithms/fdk/passes.hpp"
#include "backends/gl/fft/fft.hpp"

namespace triptych::fdk {
namespace {

gl::Defines with_band(gl::Defines defines, const Plan& plan) {
  defines.push_back(fmt::format("COLUMNS {}", plan.band.x));
  defines.push_back(fmt::format("PADDING_BEFORE {}", plan.padding.before));
  defines.push_back(fmt::format("MEASURED_COLUMNS {}", plan.measured_columns()));
  defines.push_back(fmt::format("ROWS {}", plan.band.y));
  defines.push_back(fmt::format("LENGTH {}", plan.fft.length));
  return defines;
}

class FusedMethod final : public GlRowFilter::Method {
 public:
  FusedMethod(gl::Device& device, const Plan& plan)
      : invocations_(plan.row_pairs() * plan.fft.length / kThreadPoints),
        roots_(device, plan.fft.length, "the FFT's roots of unity"),
        program_(device, "algorithms/fdk/gl/filter_at_once.comp", {plan.fft.length / kThreadPoints},
                 with_band({fmt::format("OPPOSED {}", is_opposed(plan.sharing))}, plan)) {
    roots_.upload(gl::roots_of_unity(plan.fft.length));
  }

  void filter(std::int64_t views) const override {
    roots_.bind(2);
    program_.dispatch({invocations_, views});
    gl::barrier();
  }

 private:
  std::int64_t invocations_;  // for each view
  gl::Buffer<Complex> roots_;
  gl::ComputeProgram program_;
};

// For rows that are too long for a work group.
class UnfusedMethod final : public GlRowFilter::Method {
 public:
  UnfusedMethod(gl::Device& device, const Plan& plan)
      : plan_(plan),
        pack_(compile(device, "pack_rows")),
        apply_(compile(device, "apply_response")),
        unpack_(compile(device, "unpack_rows")),
        points_(device, plan.fft.count(), "a batch of spectra"),
        fft_(device, plan.fft) {}

  void filter(std::int64_t views) const override {
    for (std::int64_t first = 0; first < views * plan_.row_pairs(); first += plan_.fft.rows) {
      const auto run = [&](const gl::ComputeProgram& step, std::int64_t columns) {
        points_.bind(0);
        step.set("first_pair", static_cast<int>(first));
        step.set("views", static_cast<int>(views));
        step.dispatch({columns, plan_.fft.rows});
        gl::barrier();
      };
      run(pack_, plan_.fft.length);
      fft_.transform(points_, FftDirection::forward);
      run(apply_, plan_.fft.length);
      fft_.transform(points_, FftDirection::inverse);
      run(unpack_, plan_.band.x);
    }
  }

 private:
  [[nodiscard]] gl::ComputeProgram compile(const gl::Device& device,
                                           const std::string& step) const {
    const gl::Defines defines{"STEP " + step, fmt::format("PAIRS {}", plan_.fft.rows)};
    return {device, "algorithms/fdk/gl/filter_in_steps.comp", {512}, with_band(defines, plan_)};
  }

  Plan plan_;
  gl::ComputeProgram pack_;
  gl::ComputeProgram apply_;
  gl::ComputeProgram unpack_;
  gl::Buffer<Complex> points_;
  gl::Fft fft_;
};

std::unique_ptr<GlRowFilter::Method> choose_method(gl::Device& device, const Plan& plan) {
  if (plan.fuses_filter) return std::make_unique<FusedMethod>(device, plan);
  return std::make_unique<UnfusedMethod>(device, plan);
}

}  // namespace

GlRowFilter::GlRowFilter(gl::Device& device, const Plan& plan, const Tables& tables)
    : staging_(&device.staging()),
      method_(choose_method(device, plan)),
      pixels_(device, plan.batch_views * plan.band.count(), "a batch of views"),
      weights_(device, plan.batch_views * plan.band.x, "the views' weights"),
      pixel_weights_(device, plan.band.count(), "the pixels' weights"),
      falloff_(device, plan.band.x, "the padding"),
      response_(device, plan.fft.length, "the filter") {
  falloff_.upload(tables.falloff);
  response_.upload(plan.fuses_filter ? in_order_of_passes(tables.response) : tables.response);
}

void GlRowFilter::upload(const Strips& views, std::span<const float> weights,
                         std::int64_t first_view) {
  staging_->queue_upload(views, pixels_.name(), first_view * views.length);
  weights_.upload(weights, first_view * std::ssize(weights) / views.count);
  views_ = views.count;
}

void GlRowFilter::filter(const gl::Texture& images) const {
  pixels_.bind(3);
  weights_.bind(4);
  pixel_weights_.bind(5);
  response_.bind(6);
  falloff_.bind(7);
  images.bind_image(0);
  method_->filter(views_);
}

}  // namespace triptych::fdk
