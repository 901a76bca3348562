#include "algorithms/morphon/schedule.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "algorithms/morphon/filters.hpp"

namespace triptych::morphon {
namespace {

using namespace kernels;
using namespace stages;

constexpr Grid kTallies{{128, 127, 1}};

// The channel counts of the arrays that have several values per pixel.
struct Channels {
  explicit Channels(int dimensions)
      : responses(2 * filter_count(dimensions)),
        tensor(dimensions == 2 ? kEntries<2> : kEntries<3>),
        equations(tensor + dimensions),
        estimate(dimensions + 1) {}

  int responses;
  int tensor;
  int equations;
  int estimate;
};

std::vector<float> table_of_taps(const Options& options, Style style) {
  const std::vector<Quadrature>& filters = quadrature_filters(options.method, options.dimensions());
  const std::size_t all = filters.front().taps.size();
  const std::size_t middle = all / 2;
  const bool folded = style != Style::unfused;
  std::vector<float> table;
  for (std::size_t tap = 0; tap < (folded ? middle + reach_of(options.method) + 1 : all); ++tap) {
    double share = folded && tap == middle ? 0.5 : 1;
    if (folded && tap > middle) share = 0;
    for (const Quadrature& filter : filters) {
      table.push_back(static_cast<float>(share * filter.taps[tap].real()));
      table.push_back(static_cast<float>(share * filter.taps[tap].imag()));
    }
  }
  return table;
}

class Scheduler {
 public:
  Scheduler(const Options& options, Style style)
      : options_(options),
        fused_(style != Style::unfused),
        in_planes_(style == Style::fused_in_planes),
        compact_(options.method == Method::compact),
        channels_(options.dimensions()),
        schedule_{.tables = table_of_taps(options, style)} {}

  Schedule make() && {
    build_pyramid(Store::given_fixed, Store::fixed, options_.levels - 1);
    build_pyramid(Store::given_moving, Store::moving, options_.field_level(options_.levels - 1));
    if (options_.masked) subsample_masks();
    for (level_ = options_.levels - 1; level_ >= 0; --level_) {
      start_field();
      describe_fixed();
      for (int iteration = 0; iteration < options_.iterations; ++iteration) iterate(iteration == 0);
    }
    add({Interleave{}, kAccumulate, Store::field, Store::work, {.grid = grid(0)}});
    size_stores();
    return std::move(schedule_);
  }

 private:
  using Blurring = std::array<Shape, 3>;  // along each axis

  [[nodiscard]] Grid grid(int level) const { return Grid::of(options_.size_at(level)); }
  [[nodiscard]] int field_level() const { return options_.field_level(level_); }
  // Field pixels per pixel of this level.
  [[nodiscard]] Place ratio() const { return options_.ratio(field_level(), level_); }

  // The offset of a level in a pyramid's store.
  [[nodiscard]] int offset(int level) const {
    return level == 0 ? 0 : offset(level - 1) + grid(level - 1).count();
  }

  [[nodiscard]] Shape on_level() const {
    return {.grid = grid(level_), .other = grid(field_level()), .ratio = ratio()};
  }

  [[nodiscard]] Shape on_field() const {
    return {.grid = grid(field_level()), .moving_offset = offset(field_level())};
  }

  template <template <Method> class Kernel>
  [[nodiscard]] Any of_method() const {
    return compact_ ? Any(Kernel<compact>{}) : Kernel<slides>{};
  }

  void add(const Step& step) { schedule_.steps.push_back(step); }

  // Adds a step that reads the current work store and writes the other, and swaps the two.
  void pass(Any kernel, const char* stage, const Shape& shape) {
    const Store source = std::exchange(work_, work_ == Store::work ? Store::spare : Store::work);
    add({kernel, stage, source, work_, shape});
  }

  // The field is not in use yet, so its store can hold the image's sums.
  void build_pyramid(Store given, Store pyramid, int coarsest) {
    const Grid rows{{kTallies.sides.y, 1, 1}};
    add({Tally{}, kSubsample, given, work_, {.grid = kTallies, .other = grid(0)}});
    pass(Merge{}, kSubsample, {.grid = rows, .other = kTallies});
    add({Merge{}, kSubsample, work_, Store::field, {.grid = {{1, 1, 1}}, .other = rows}});
    add({Standardise{}, kSubsample, given, pyramid, {.grid = grid(0)}});
    subsample(pyramid, 0, coarsest);
  }

  void subsample(Store pyramid, int from, int to) {
    for (int level = from + 1; level <= to; ++level) {
      add({Reduce{},
           kSubsample,
           pyramid,
           pyramid,
           {.grid = grid(level),
            .other = grid(level - 1),
            .ratio = options_.ratio(level - 1, level),
            .source_offset = offset(level - 1),
            .target_offset = offset(level)}});
    }
  }

  void subsample_masks() {
    for (int level = 1; level < options_.levels; ++level) {
      for (const int mask : {0, 1}) {
        const Shape shape{.grid = grid(level),
                          .other = grid(level - 1),
                          .ratio = options_.ratio(level - 1, level),
                          .source_offset = 2 * offset(level - 1) + mask * grid(level - 1).count(),
                          .target_offset = 2 * offset(level) + mask * grid(level).count()};
        add({Reduce{}, kSubsample, Store::masks, Store::masks, shape});
      }
    }
  }

  void start_field() {
    if (level_ == options_.levels - 1) {
      add({Clear{}, kAccumulate, work_, Store::field, on_field()});
    } else if (!options_.full_field) {
      const Place finer = options_.ratio(level_, level_ + 1);
      add({Upsample{},
           kUpsample,
           Store::field,
           work_,
           {.grid = grid(level_), .other = grid(level_ + 1), .ratio = finer}});
      add({Scale{},
           kScale,
           work_,
           Store::field,
           {.grid = grid(level_), .displacement_factor = finer.as<float>()}});
    }
  }

  void filter(Any kernel, Store pyramid, Store target) {
    Shape shape = on_level();
    shape.source_offset = offset(level_);
    shape.radius = reach_of(options_.method);
    add({kernel, kEstimate, pyramid, target, shape});
  }

  void describe_fixed() {
    filter(fused_ ? of_method<FilterAndStore>() : of_method<Filter>(), Store::fixed,
           Store::responses);
    if (compact_) return;
    add({WeighTensor{}, kEstimate, Store::responses, work_, on_level()});
    smooth(kTensor, blurring(on_level(), channels_.tensor + 1, sigmas(options_.tensor_sigma)));
    add({NormaliseTensor{}, kTensor, work_, Store::tensor, on_level()});
  }

  void iterate(bool first) {
    // A fused iteration ends by morphing for the next.
    if (first || !fused_) add(morphing(Morph{}, on_field()));
    subsample(Store::warped, field_level(), level_);
    pose_equations();
    if (options_.masked) apply_masks();
    update_field();
    smooth_field();
  }

  // The kernels interpolate by hand, since a texture's 8-bit weights would move the field by a
  // tenth of a pixel.
  [[nodiscard]] Step morphing(Any kernel, Shape shape) const {
    shape.target_offset = offset(field_level());
    return {kernel, kMorph, work_, Store::warped, shape};
  }

  void pose_equations() {
    filter(fused_ ? of_method<FilterAndPose>() : of_method<Filter>(), Store::warped, work_);
    if (fused_) return;
    pass(Compare{}, kEstimate, on_level());
    pass(of_method<Pose>(), kEquations, on_level());
  }

  void apply_masks() {
    Shape shape = on_level();
    shape.source_offset = 2 * offset(level_);
    add({ApplyMasks{}, kEquations, Store::masks, work_, shape});
  }

  void update_field() {
    Shape shape = on_level();
    shape.displacement_factor = ratio().as<float>();
    shape.stiffness = (options_.damping_factors(level_) - Vec3d{1, 1, 1}).as<float>();
    shape.certainty_factor = 1 / static_cast<float>(1 << level_);
    const Blurring passes = blurring(shape, channels_.equations, sigmas(options_.equations_sigma));
    if (fused_ && field_level() == level_) {
      pass(compact_ ? Any(BlurAndAdd{}) : BlurAndUpdate{}, kSolve,
           smooth_leading_axes(kSmoothEquations, passes));
      return;
    }
    smooth(kSmoothEquations, passes);
    pass(Solve{}, kSolve, shape);
    pass(Scale{}, kScale, shape);
    if (field_level() < level_)
      pass(Upsample{}, kUpsample, {.grid = grid(0), .other = grid(level_), .ratio = ratio()});
    pass(compact_ ? Any(Add{}) : Accumulate{}, kAccumulate, on_field());
  }

  void smooth_field() {
    const int channels = compact_ ? options_.dimensions() : channels_.estimate;
    const Blurring passes =
        blurring(on_field(), channels, sigmas(options_.field_sigma) * ratio().as<double>());
    if (fused_) {
      const Shape last_axis = smooth_leading_axes(kSmoothField, passes);
      add(morphing(compact_ ? Any(BlurAndMove{}) : BlurAndMorph{}, last_axis));
    } else if (compact_) {
      const Shape last_axis = smooth_leading_axes(kSmoothField, passes);
      add({Blur{}, kSmoothField, work_, Store::field, last_axis});
    } else {
      smooth(kSmoothField, passes);
      pass(Divide{}, kSmoothField, on_field());
    }
  }

  [[nodiscard]] Vec3d sigmas(double sigma) const { return sigma * options_.sigma_shares(level_); }

  Blurring blurring(const Shape& shape, int channels, Vec3d sigmas) {
    Blurring passes;
    for (int axis = 0; axis < options_.dimensions(); ++axis) {
      passes.at(axis) = blurring(shape, channels, sigmas[axis]);
      passes.at(axis).axis = axis;
    }
    return passes;
  }

  Shape blurring(Shape shape, int channels, double sigma) {
    const std::vector<double> weights = gaussian(sigma);
    std::vector<float>& tables = schedule_.tables;
    const auto [known, is_new] = gaussians_.emplace(sigma, static_cast<int>(tables.size()) + kRun);
    if (is_new) {
      tables.resize(tables.size() + kRun);
      tables.insert(tables.end(), weights.begin(), weights.end());
      tables.resize(tables.size() + kRun);
    }
    shape.channels = channels;
    shape.radius = static_cast<int>(weights.size() / 2);
    shape.middle_weight = known->second + shape.radius;
    return shape;
  }

  void blur(const char* stage, const Shape& shape) {
    pass(fused_ ? Any(BlurAndStore{}) : Blur{}, stage, shape);
  }

  // Blurs along all axes but the last, and returns the shape for the last axis.
  Shape smooth_leading_axes(const char* stage, Blurring passes) {
    const bool at_once = in_planes_ && passes[0].middle_weight == passes[1].middle_weight &&
                         passes[0].radius <= kMaxPlaneRadius;
    if (at_once) passes[1].in_plane = 1;
    const int last = options_.dimensions() - 1;
    for (int axis = at_once ? 1 : 0; axis < last; ++axis) blur(stage, passes.at(axis));
    return passes.at(last);
  }

  void smooth(const char* stage, const Blurring& passes) {
    blur(stage, smooth_leading_axes(stage, passes));
  }

  void size_stores() {
    const std::int64_t pixels = options_.size.count();
    const std::int64_t pyramid = offset(options_.levels);
    const int widest = fused_ ? channels_.equations : channels_.responses;
    const std::int64_t work = std::max<std::int64_t>(widest * pixels, 2 * kTallies.count());
    const auto set = [&](std::initializer_list<Store> stores, std::int64_t floats) {
      for (const Store store : stores)
        schedule_.floats.at(static_cast<std::size_t>(store)) = floats;
    };
    set({Store::given_fixed, Store::given_moving}, pixels);
    set({Store::fixed, Store::moving, Store::warped}, pyramid);
    set({Store::masks}, options_.masked ? 2 * pyramid : 1);
    set({Store::responses}, channels_.responses * pixels);
    set({Store::tensor}, compact_ ? 1 : channels_.tensor * pixels);
    set({Store::field}, channels_.estimate * pixels);
    set({Store::work, Store::spare}, work);
    set({Store::tables}, std::ssize(schedule_.tables));
  }

  Options options_;
  bool fused_;
  bool in_planes_;
  bool compact_;
  Channels channels_;
  Schedule schedule_;
  std::map<double, int> gaussians_;  // where each sigma's weights start in the tables
  int level_ = 0;
  Store work_ = Store::work;
};

}  // namespace

Schedule make_schedule(const Options& options, Style style) {
  return Scheduler(options, style).make();
}

}  // namespace triptych::morphon
