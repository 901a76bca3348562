#include "algorithms/grappa/cpu/products.hpp"

#include <algorithm>
#include <vector>

#include <hwy/aligned_allocator.h>

#include "algorithms/grappa/cpu/simd.hpp"

namespace triptych::grappa {
namespace {

// With so many, the samples of every column fit the second-level cache.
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
  // One that counts against the device's limit.
  Matrix(Device& device, int rows, int columns) : Matrix(rows, columns) {
    reservation_ = device.reserve(2 * plane_ * sizeof(Real), "GRAPPA's repacked samples");
  }

  void clear() { std::fill_n(values_.get(), 2 * plane_, 0); }
  [[nodiscard]] int pitch() const { return pitch_; }
  [[nodiscard]] Planes<Real> from(int row, int column) const {
    return Planes<Real>{values_.get(), values_.get() + plane_, pitch_}.from(row, column);
  }

  void set(int row, int column, Phasor value) {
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

// Of the lattice's lines, [coil][line][point], with as many zeros around them as the kernel
// reaches.
class Lattice {
 public:
  Lattice(const Slice& slice, Device& device, int threads)
      : lines_(slice.plan.gaps() + slice.plan.kernel_lines - 1),
        samples_(device, slice.plan.coils * lines_,
                 padded(slice.plan.slice.points, kStrip) + slice.plan.kernel_points) {
    const Plan& plan = slice.plan;
#pragma omp parallel for num_threads(threads)
    for (int row = 0; row < plan.coils * lines_; ++row) {
      const int gap = row % lines_ - plan.lines_before();
      for (int point = 0; point < plan.slice.points; ++point) {
        samples_.set(row, point + plan.kernel_points / 2,
                     slice.source_at(plan.place_at(gap, point), {row / lines_, 0, 0}));
      }
    }
    for (int source = 0; source < plan.sources(); ++source) {
      const Tap tap = plan.source(source);
      const int row = tap.coil * lines_ + tap.line / plan.acceleration + plan.lines_before();
      starts_.push_back(row * samples_.pitch() + tap.point + plan.kernel_points / 2);
    }
  }

  [[nodiscard]] Planes<float> at_gap(int gap) const { return samples_.from(gap, 0); }
  // Of each source's row, from there.
  [[nodiscard]] std::span<const int> starts() const { return starts_; }

 private:
  int lines_;
  Matrix<float> samples_;
  std::vector<int> starts_;
};

// The samples of every column at some fits, [fit][column], and their conjugates.
class Panel {
 public:
  Panel(const Slice& slice, Device& device)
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
    for (int column = 0; column < std::ssize(offsets_); ++column) {
      const Phasor sample = at[offsets_[column]];
      samples_.set(row, column, sample);
      conjugates_.set(row, column, {sample.re, -sample.im});
    }
  }

  // To kRowsAtOnce rows of the transposed system, from the diagonal on if they are all sources.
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
    for (int point = 0; point < plan.slice.points; ++point) {
      slice.offer(plan.place_at(gap, point), first_target + row, sums.get<Phasor>(row, point));
    }
  }
}

}  // namespace

void correlate_by_products(const Slice& slice, Device& device, int threads) {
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

void fill_by_products(const Slice& slice, Device& device, int threads) {
  const Plan& plan = slice.plan;
  const Lattice lattice(slice, device, threads);
  Matrix<float> weights(device, plan.sources(), plan.targets());
  for (int i = 0; i < plan.sources() * plan.targets(); ++i)
    weights.set(i % plan.sources(), i / plan.sources(), slice.weights[i]);
#pragma omp parallel num_threads(threads)
  {
    Matrix<float> sums(kRowsAtOnce, plan.slice.points);
#pragma omp for
    for (int gap = 0; gap < plan.gaps(); ++gap) {
      for (int target = 0; target < plan.targets(); target += kRowsAtOnce) {
        sums.clear();
        add_product(Product<float>{weights.from(0, target), lattice.at_gap(gap), lattice.starts(),
                                   sums.from(0, 0), padded(plan.slice.points, kStrip)});
        offer_all(slice, sums, gap, target);
      }
    }
  }
}

}  // namespace triptych::grappa
