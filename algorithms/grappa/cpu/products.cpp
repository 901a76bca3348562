#include "algorithms/grappa/cpu/products.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <vector>

#include <hwy/aligned_allocator.h>

#include "algorithms/grappa/cpu/simd.hpp"

namespace triptych::grappa {
namespace {

// Few enough fits that their samples stay in the second-level cache.
constexpr int kFitsAtOnce = 64;

int padded(int count, int multiple) {
  return multiple * static_cast<int>(ceil_div(count, multiple));
}

// It starts as zeros. Rows are an odd number of strips long, and so spread over the cache's sets.
template <class Real>
class Matrix {
 public:
  Matrix(int rows, int columns)
      : pitch_(padded(columns, kStrip) | kStrip),
        plane_(static_cast<std::int64_t>(rows) * pitch_),
        values_(hwy::AllocateAligned<Real>(2 * plane_)) {
    if (values_ == nullptr) throw std::bad_alloc();
    clear();
  }
  // The matrix counts against the device's limit, if there is a device.
  Matrix(Device* device, int rows, int columns) : Matrix(rows, columns) {
    if (device == nullptr) return;
    reservation_ = device->reserve(2 * plane_ * sizeof(Real), "GRAPPA's repacked samples");
  }

  void clear() { std::fill_n(values_.get(), 2 * plane_, 0); }
  [[nodiscard]] int pitch() const { return pitch_; }
  [[nodiscard]] Planes<Real> from(int row, int column) const {
    return Planes<Real>{values_.get(), values_.get() + plane_, pitch_}.from(row, column);
  }

  template <class Number>
  void set(int row, int column, Number value) {
    *from(row, column).re = value.re;
    *from(row, column).im = value.im;
  }
  template <class Number>
  [[nodiscard]] Number get(int row, int column) const {
    return {*from(row, column).re, *from(row, column).im};
  }

 private:
  int pitch_;
  std::int64_t plane_;
  hwy::AlignedFreeUniquePtr<Real[]> values_;  // NOLINT(*-c-arrays)
  Device::Reservation reservation_;
};

// The lines that the plan's gaps are filled from, [coil][line][point], with 0 past the edge.
class SourceLines {
 public:
  SourceLines(const Slice& slice, Device& device, int threads)
      : plan_(slice.plan),
        lines_(lines_of(plan_)),
        samples_(&device, plan_.coils * count(),
                 padded(plan_.points.count(), kStrip) + plan_.kernel_points()) {
    const int points = plan_.points.count() + plan_.kernel_points() - 1;
#pragma omp parallel for num_threads(threads)
    for (int row = 0; row < plan_.coils * count(); ++row) {
      const Place first{lines_[row % count()], plan_.points.first + plan_.source_points.first};
      const int coil = row / count();
      for (int point = 0; point < points; ++point)
        samples_.set(row, point, slice.source_at(first, {coil, 0, point}));
    }
  }

  [[nodiscard]] Planes<float> samples() const { return samples_.from(0, 0); }

  // Where each source's row begins among these lines.
  [[nodiscard]] std::vector<int> starts_at(int gap) const {
    std::vector<int> starts(plan_.sources());
    for (int line = 0; line < plan_.kernel_lines; ++line) {
      const auto found =
          std::ranges::lower_bound(lines_, plan_.gaps.line(gap) + plan_.source_lines[line]);
      for (int coil = 0; coil < plan_.coils; ++coil) {
        const int row = coil * count() + static_cast<int>(found - lines_.begin());
        const int source = (coil * plan_.kernel_lines + line) * plan_.kernel_points();
        std::iota(starts.begin() + source, starts.begin() + source + plan_.kernel_points(),
                  row * samples_.pitch());
      }
    }
    return starts;
  }

 private:
  static std::vector<int> lines_of(const Plan& plan) {
    std::set<int> lines;
    for (int gap = 0; gap < plan.gaps.count; ++gap) {
      for (int line = 0; line < plan.kernel_lines; ++line)
        lines.insert(plan.gaps.line(gap) + plan.source_lines[line]);
    }
    return {lines.begin(), lines.end()};
  }

  [[nodiscard]] int count() const { return static_cast<int>(lines_.size()); }

  Plan plan_;
  std::vector<int> lines_;
  Matrix<float> samples_;
};

// The samples of every column at some fits, [fit][column], and their balanced conjugates.
class Panel {
 public:
  Panel(const Slice& slice, Device* device)
      : slice_(slice),
        samples_(device, kFitsAtOnce, slice.plan.columns()),
        conjugates_(device, kFitsAtOnce, slice.plan.columns()) {
    for (int column = 0; column < slice.plan.columns(); ++column)
      offsets_.push_back(slice.plan.offset_of_column(column));
    for (int row = 0; row < kFitsAtOnce; ++row) starts_.push_back(row * conjugates_.pitch());
  }

  void load(int row, int fit) {
    const Plan& plan = slice_.plan;
    const Phasor* at =
        slice_.samples + plan.index_of_fit(fit / plan.fit_points(), fit % plan.fit_points());
    const double factor = plan.balance == Balance::none ? 1 : slice_.fit_factors[fit];
    for (int column = 0; column < std::ssize(offsets_); ++column) {
      const Phasor sample = at[offsets_[column]];
      samples_.set(row, column, sample);
      conjugates_.set(row, column, WidePhasor::conjugate_of(sample).times(factor));
    }
  }

  // Adds to kRowsAtOnce rows of the transposed system. Rows of sources start at the diagonal.
  void add_to(const Matrix<double>& transposed, int index, int fits) const {
    const int sources = slice_.plan.sources();
    const int first = index + kRowsAtOnce <= sources ? index / kStrip * kStrip : 0;
    add_product(Product<double>{samples_.from(0, index), conjugates_.from(0, first),
                                std::span(starts_).first(fits), transposed.from(index, first),
                                padded(sources, kStrip) - first});
  }

 private:
  Slice slice_;
  Matrix<double> samples_;
  Matrix<double> conjugates_;
  std::vector<int> offsets_;
  std::vector<int> starts_;
};

void offer_all(const Slice& slice, const Matrix<float>& sums, int gap, int first_target) {
  const Plan& plan = slice.plan;
  for (int row = 0; row < std::min(kRowsAtOnce, plan.targets() - first_target); ++row) {
    for (int point = 0; point < plan.points.count(); ++point) {
      slice.offer(plan.place_at(gap, point), first_target + row, sums.get<Phasor>(row, point));
    }
  }
}

void correlate_in_panels(const Slice& slice, Device* device, int threads) {
  const Plan& plan = slice.plan;
  const Matrix<double> transposed(device, padded(plan.columns(), kRowsAtOnce), plan.sources());
  Panel panel(slice, device);
#pragma omp parallel num_threads(threads)
  for (int first = 0; first < plan.fits(); first += kFitsAtOnce) {
    const int fits = std::min(kFitsAtOnce, plan.fits() - first);
#pragma omp for
    for (int row = 0; row < fits; ++row) panel.load(row, first + row);
#pragma omp for schedule(static, 2)
    for (int column = 0; column < plan.columns(); column += kRowsAtOnce)
      panel.add_to(transposed, column, fits);
  }
  for (int i = 0; i < plan.columns() * plan.sources(); ++i)
    slice.system[i] = transposed.get<WidePhasor>(i / plan.sources(), i % plan.sources());
}

}  // namespace

void balance_fits(const Slice& slice, int threads) {
  if (slice.plan.balance == Balance::none) return;
#pragma omp parallel for num_threads(threads)
  for (int fit = 0; fit < slice.plan.fits(); ++fit) balance_fit(slice, fit);
}

void correlate_by_products(const Slice& slice, Device& device, int threads) {
  correlate_in_panels(slice, &device, threads);
}

void correlate_on_host(const Slice& slice) {
  balance_fits(slice, 1);
  correlate_in_panels(slice, nullptr, 1);
}

void fill_by_products(const Slice& slice, Device& device, int threads) {
  const Plan& plan = slice.plan;
  const SourceLines lines(slice, device, threads);
  Matrix<float> weights(&device, plan.sources(), plan.targets());
  for (int i = 0; i < plan.sources() * plan.targets(); ++i)
    weights.set(i % plan.sources(), i / plan.sources(), slice.weights[i]);
#pragma omp parallel num_threads(threads)
  {
    Matrix<float> sums(kRowsAtOnce, plan.points.count());
#pragma omp for
    for (int gap = 0; gap < plan.gaps.count; ++gap) {
      const std::vector<int> starts = lines.starts_at(gap);
      for (int target = 0; target < plan.targets(); target += kRowsAtOnce) {
        sums.clear();
        add_product(Product<float>{weights.from(0, target), lines.samples(), starts,
                                   sums.from(0, 0), padded(plan.points.count(), kStrip)});
        offer_all(slice, sums, gap, target);
      }
    }
  }
}

}  // namespace triptych::grappa
