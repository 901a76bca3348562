#include "algorithms/fdk/gl/row_filter.hpp"

#include <fmt/core.h>

namespace triptych::fdk {
namespace {

gl::ComputeProgram compile(const gl::Device& device, const Plan& plan, const Extent& block,
                           const std::string& step) {
  return {device,
          "algorithms/fdk/gl/filter_rows.comp",
          block,
          {"STEP " + step, fmt::format("LENGTH {}", plan.fft.length),
           fmt::format("PAIRS {}", plan.fft.rows), fmt::format("COLUMNS {}", plan.band.x),
           fmt::format("ROWS {}", plan.band.y)}};
}

}  // namespace

GlRowFilter::GlRowFilter(gl::Device& device, const Plan& plan, const Tables& tables,
                         const Extent& block)
    : plan_(plan),
      staging_(&device.staging()),
      pack_(compile(device, plan, block, "pack_rows")),
      apply_(compile(device, plan, block, "apply_response")),
      unpack_(compile(device, plan, block, "unpack_rows")),
      pixels_(device, plan.batch_views * plan.band.count(), "a batch of views"),
      weights_(device, plan.batch_views * plan.band.x, "the views' weights"),
      cosines_(device, plan.band.count(), "the cosine weights"),
      response_(device, plan.fft.length, "the filter"),
      points_(device, plan.fft.count(), "a batch of spectra"),
      fft_(device, plan.fft) {
  response_.upload(tables.response);
}

void GlRowFilter::upload(const Strips& views, std::span<const float> weights) {
  staging_->queue_upload(views, pixels_.name());
  weights_.upload(weights);
  views_ = views.count;
}

void GlRowFilter::filter(const gl::Texture& images) const {
  pixels_.bind(3);
  weights_.bind(4);
  cosines_.bind(5);
  response_.bind(6);
  images.bind_image(0);
  for (std::int64_t first = 0; first < views_ * plan_.row_pairs(); first += plan_.fft.rows) {
    run(pack_, plan_.fft.length, first);
    fft_.transform(points_, FftDirection::forward);
    run(apply_, plan_.fft.length, first);
    fft_.transform(points_, FftDirection::inverse);
    run(unpack_, plan_.band.x, first);
  }
}

void GlRowFilter::run(const gl::ComputeProgram& step, std::int64_t columns,
                      std::int64_t first_pair) const {
  points_.bind(0);
  step.set("first_pair", static_cast<int>(first_pair));
  step.set("views", static_cast<int>(views_));
  step.dispatch({columns, plan_.fft.rows});
  gl::barrier();
}

}  // namespace triptych::fdk
