#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "algorithms/ct/reconstruction.hpp"
#include "algorithms/raycast/rays.hpp"
#include "algorithms/sart/sart.hpp"
#include "backends/support/host_memory.hpp"
#include "backends/support/parallel.hpp"

namespace triptych::sart {
namespace {

Options in_order(const Options& options, const std::vector<std::int64_t>& order) {
  raycast::require_countable(options.rays());
  if (options.subset < 1) throw bad_input("a subset needs at least one view");
  Options ordered = options;
  ordered.subset = std::min(options.subset, std::ssize(order));
  for (std::size_t place = 0; place < order.size(); ++place) {
    ordered.scan.views[place] = reaching_through(options.grid, options.scan.views[order[place]]);
  }
  return ordered;
}

// The stride nearest to the golden section that is coprime to `count`, and so visits every view.
// Ties go to the shorter stride, which is further from 180°: opposite views are redundant.
std::int64_t golden_stride(std::int64_t count) {
  const std::int64_t golden = std::llround(static_cast<double>(count) * (2 - std::numbers::phi));
  for (std::int64_t off = 0;; ++off) {
    if (std::gcd(golden - off, count) == 1) return golden - off;
    if (std::gcd(golden + off, count) == 1) return golden + off;
  }
}

}  // namespace

ct::View reaching_through(const ct::Grid& grid, const ct::View& view) {
  if (view.beam == ct::Beam::parallel) return view;
  const Vec3d normal = cross(view.u, view.v);
  const Vec3d lean{std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
  const double to_plane = dot(view.centre - view.source, normal);
  const double growth =
      dot(grid.half_mm(), lean) / std::abs(to_plane) - dot(view.source, normal) / to_plane;
  if (growth <= 1) return view;
  return {view.source, view.source + growth * (view.centre - view.source), growth * view.u,
          growth * view.v};
}

std::vector<std::int64_t> view_order(const ct::Scan& scan) {
  const std::int64_t count = std::ssize(scan.views);
  std::vector<std::int64_t> around(count);
  std::iota(around.begin(), around.end(), 0);
  std::ranges::stable_sort(around, {},
                           [&](std::int64_t view) { return degrees_of(scan.views[view]); });

  const std::int64_t stride = golden_stride(count);
  std::vector<std::int64_t> order(count);
  for (std::int64_t place = 0; place < count; ++place)
    order[place] = around[place * stride % count];
  return order;
}

Reconstructor::Reconstructor(const Options& options, backproject::Design design)
    : order_(view_order(options.scan)),
      options_(in_order(options, order_)),
      setup_{.design = design,
             .volume = options.grid.size,
             .detector = options.scan.detector,
             .upright = backproject::is_upright(options.scan),
             .overhang = options.overhang_rows},
      matrices_(backproject::make_matrices(options_.grid, options_.scan)) {}

void Reconstructor::load(ArrayView<const float> scan, StageClock& clock) {
  const std::int64_t pixels = options_.scan.detector.count();
  ct::require_scan(scan, options_.scan.detector, std::ssize(order_));
  load_views([&](std::int64_t view) { return scan.subspan(view * pixels, pixels); }, clock);
}

void Reconstructor::load_views(const ct::ViewSource& views, StageClock& clock) {
  file_.reset();
  clock.upload([&] {
    for (std::int64_t place = 0; place < std::ssize(order_); ++place) {
      store(place, views(order_[place]));
    }
  });
  start(clock);
}

void Reconstructor::load_from_file(Sequence views, StageClock& clock) {
  const std::int64_t count = std::ssize(order_);
  file_.reset();
  if (copies_views()) {
    const std::int64_t at_once = views.images_per_read();
    for (std::int64_t first = 0; first < count; first += at_once)
      read_views(views, first, std::min(first + at_once, count), clock);
    file_views_ = std::vector<float>();
  } else {
    const std::int64_t pixels = options_.subset * views.layout.item_size();
    if (file_views_.empty()) {
      require_host_memory(pixels * kFloatBytes, "besides its corrections, reading one `subset`");
    }
    file_ = std::move(views);
  }
  start(clock);
}

// Stores the views at these places. Reading a file is in no stage, as it is for a scan that is
// loaded whole.
void Reconstructor::read_views(const Sequence& file, std::int64_t first, std::int64_t end,
                               StageClock& clock) {
  const std::int64_t pixels = file.layout.item_size();
  const auto image = [&](std::int64_t i) {
    return std::span(file_views_).subspan(i * pixels, pixels);
  };
  clock.off_the_clock([&] {
    file_views_.resize((end - first) * pixels);
    for_each_in_parallel(end - first,
                         [&](std::int64_t i) { file.read(order_[first + i], image(i)); });
  });
  clock.upload([&] {
    for (std::int64_t i = 0; i < end - first; ++i) store(first + i, image(i));
  });
}

void Reconstructor::start(StageClock& clock) {
  clock.compute([&] {
    zero();
    update_texture();
  });
  loaded_ = true;
}

std::vector<double> Reconstructor::iterate_in_parts(std::int64_t parts, StageClock& clock) {
  if (!loaded_) throw bad_input("no scan is loaded");
  const std::int64_t subsets = ceil_div(std::ssize(order_), options_.subset);
  const auto start_of = [&](std::int64_t part) {
    return std::min(part * subsets / parts * options_.subset, std::ssize(order_));
  };
  std::vector<double> residuals(parts);
  for (std::int64_t part = 0; part < parts; ++part) {
    residuals[part] = take_views(start_of(part), start_of(part + 1), clock);
  }
  return residuals;
}

double Reconstructor::take_views(std::int64_t first, std::int64_t end, StageClock& clock) {
  const std::int64_t at_once = file_ ? options_.subset : end - first;
  for (std::int64_t place = first; place < end; place += at_once) {
    const std::int64_t next = std::min(place + at_once, end);
    if (file_) read_views(*file_, place, next, clock);
    clock.compute([&] { update_subsets(place, next, clock); });
  }
  double squares = 0;
  clock.download([&] { squares = take_sum_of_squares(); });
  return std::sqrt(squares / static_cast<double>((end - first) * options_.scan.detector.count()));
}

void Reconstructor::update_subsets(std::int64_t first, std::int64_t end, StageClock& clock) {
  for (std::int64_t place = first; place < end; place += options_.subset) {
    const std::int64_t count = std::min(options_.subset, end - place);
    update({place, count, options_.relaxation / static_cast<double>(count)}, clock);
  }
}

void Reconstructor::update(const Subset& subset, StageClock& clock) {
  const auto views = std::span(matrices_).subspan(subset.first, subset.count);
  const auto clamp = options_.nonnegative ? backproject::Clamp::at_zero : backproject::Clamp::none;
  clock.part(kProjectStage, [&] { project(subset); });
  clock.part(backproject::kStage, [&] { back_project(views, clamp); });
  clock.part(kUpdateStage, [&] { update_texture(); });
}

void Reconstructor::read(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) {
  if (!loaded_) throw bad_input("no scan is loaded");
  ct::require_slices(out, options_.grid.size, first_slice);
  download(first_slice, out, clock);
}

Demands Reconstructor::demands() const {
  const raycast::Cost per_sample = cost();
  const double samples = raycast::count_samples(options_.rays());
  const auto voxels = static_cast<double>(options_.grid.size.count());
  const auto subsets = static_cast<double>(ceil_div(std::ssize(order_), options_.subset));
  const auto rays = static_cast<double>(options_.scan.ray_count());
  // Sparse rays do not meet every voxel.
  const double voxels_read =
      std::min(subsets * voxels, samples * std::min(options_.step_voxels, 1.0));
  return {{kProjectStage,
           {{Resource::memory, kFloatBytes * (voxels_read + 2 * rays)},
            {Resource::fma, per_sample.flops * samples},
            {Resource::bilinear, per_sample.bilinear_fetches * samples},
            {Resource::trilinear, per_sample.trilinear_fetches * samples}}},
          {backproject::kStage,
           backproject::demands_of(setup_, voxels, std::ssize(order_), options_.subset)},
          {kUpdateStage, {{Resource::memory, per_sample.repack_bytes * voxels * subsets}}}};
}

}  // namespace triptych::sart
